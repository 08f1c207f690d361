// A thin front for CLI11, which keeps its large header in one file.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace posewire::suite {

// Names that do not start with a dash are positional.
class Command {
 public:
  using Action = std::function<int()>;

  Command(CLI::App& app, Action& chosen, const std::vector<std::string>& trailing)
      : app_(app), chosen_(chosen), trailing_(trailing) {}

  Command subcommand(const std::string& name, const std::string& summary,
                     const std::string& examples);
  void require_subcommand();
  // What it does; the result is the exit status.
  void action(Action action);
  // The words after `--`. Only commands that call this accept any.
  const std::vector<std::string>& trailing_words();

  void flag(const std::string& name, bool& value, const std::string& help);
  void required(const std::string& name, const std::string& type, std::string& value,
                const std::string& help);
  void text(const std::string& name, const std::string& type, std::optional<std::string>& value,
            const std::string& help);
  // Without a value it gives "".
  void text_or_flag(const std::string& name, const std::string& type,
                    std::optional<std::string>& value, const std::string& help);
  void repeated(const std::string& name, const std::string& type, std::vector<std::string>& values,
                const std::string& help);
  void integer(const std::string& name, std::int64_t least, std::int64_t most,
               std::optional<std::int64_t>& value, const std::string& help);
  void real(const std::string& name, const std::string& type, double least, double most,
            std::optional<double>& value, const std::string& help);

 private:
  CLI::App& app_;
  Action& chosen_;
  const std::vector<std::string>& trailing_;
};

// Parses the arguments and runs the chosen action.
int run_command_line(std::vector<std::string> arguments, const std::string& summary,
                     const std::string& version, const std::string& examples,
                     const std::function<void(Command&)>& add_subcommands);

void add_check_command(Command& program);
void add_serve_command(Command& program);
void add_replay_command(Command& program);
void add_report_command(Command& program);
void add_vectors_command(Command& program);
void add_rules_command(Command& program);
void add_table_command(Command& program);
void add_explain_command(Command& program);
void add_measure_command(Command& program);
void add_fit_command(Command& program);
void add_trace_command(Command& program);
void add_live_command(Command& program);
void add_init_command(Command& program);

}  // namespace posewire::suite
