#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr const char* kTakesTrailingWords = "Commands that run an adapter";

// CLI11 would split an argument such as [10,8] at its commas, unless something follows the bracket.
constexpr char kShield = '\x1F';

std::string unshielded(std::string argument) {
  if (argument.ends_with(kShield)) argument.pop_back();
  return argument;
}

// Newer releases of CLI11 reflow a footer, and examples must keep their lines.
class HelpWithExamples : public CLI::Formatter {
 public:
  std::string make_footer(const CLI::App* /*app*/) const override { return {}; }
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string help = CLI::Formatter::make_help(app, std::move(name), mode);
    if (mode == CLI::AppFormatMode::Sub) return help;
    return fmt::format("{}\n\n{}\n", trim(help), app->get_footer());
  }
};

CLI::Option* add(CLI::App& app, const std::string& name, const std::string& type,
                 const std::string& help, const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(name, take, help)
      ->type_name(type)
      ->transform(unshielded);
}

[[noreturn]] void reject_usage(const CLI::App& program, const CLI::ParseError& error,
                               const std::vector<std::string>& arguments) {
  const std::vector<CLI::App*> chosen = program.get_subcommands();
  if (chosen.empty() && !arguments.front().starts_with('-')) {
    std::vector<std::string> names;
    for (const CLI::App* command : program.get_subcommands({}))
      names.push_back(command->get_name());
    throw InputError(fmt::format("there is no command {}{}\n  see `posewire --help`",
                                 in_quotes(arguments.front()),
                                 suggestion(arguments.front(), names)));
  }
  const bool runs_an_adapter = !chosen.empty() && chosen[0]->get_group() == kTakesTrailingWords;
  const std::vector<std::string> extras = program.remaining(true);
  if (runs_an_adapter && !extras.empty() && !extras[0].starts_with('-')) {
    throw InputError(
        fmt::format("{} was not expected; an adapter's command goes last, after two dashes: -- {}",
                    in_quotes(extras[0]), shell_command(extras)));
  }
  throw InputError(fmt::format("{}\n  see `posewire {}--help`", printable(error.what()),
                               chosen.empty() ? "" : chosen[0]->get_name() + ' '));
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& summary,
                            const std::string& examples) {
  return {*app_.add_subcommand(name, summary)->group("Commands")->footer("Examples:\n" + examples),
          chosen_, trailing_};
}

void Command::require_subcommand() { app_.require_subcommand(1); }

void Command::action(Action action) {
  app_.callback([&chosen = chosen_, action = std::move(action)] { chosen = action; });
}

const std::vector<std::string>& Command::trailing_words() {
  app_.group(kTakesTrailingWords);
  return trailing_;
}

void Command::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Command::required(const std::string& name, const std::string& type, std::string& value,
                       const std::string& help) {
  add(app_, name, type, help, [&value](const std::string& typed) { value = typed; })->required();
}

void Command::text(const std::string& name, const std::string& type,
                   std::optional<std::string>& value, const std::string& help) {
  add(app_, name, type, help, [&value](const std::string& typed) { value = typed; });
}

void Command::text_or_flag(const std::string& name, const std::string& type,
                           std::optional<std::string>& value, const std::string& help) {
  add(app_, name, type, help, [&value](const std::string& typed) {
    value = typed;
  })->expected(0, 1);
}

void Command::repeated(const std::string& name, const std::string& type,
                       std::vector<std::string>& values, const std::string& help) {
  // An option takes one value each time, or it would swallow the arguments after it.
  app_.add_option(name, values, help)
      ->type_name(type)
      ->transform(unshielded)
      ->allow_extra_args(!name.starts_with('-'));
}

void Command::integer(const std::string& name, std::int64_t least, std::int64_t most,
                      std::optional<std::int64_t>& value, const std::string& help) {
  add(app_, name, "N", help, [=, &value](const std::string& typed) {
    value = parse_integer(typed);
    if (value && *value >= least && *value <= most) return;
    throw InputError(fmt::format("{} takes a whole number from {} to {}, not {}", name, least, most,
                                 in_quotes(typed)));
  });
}

void Command::real(const std::string& name, const std::string& type, double least, double most,
                   std::optional<double>& value, const std::string& help) {
  add(app_, name, type, help, [=, &value](const std::string& typed) {
    value = parse_real(typed);
    if (value && *value >= least && *value <= most) return;
    throw InputError(fmt::format("{} takes a number from {} to {}, not {}", name, least, most,
                                 in_quotes(typed)));
  });
}

int run_command_line(std::vector<std::string> arguments, const std::string& summary,
                     const std::string& version, const std::string& examples,
                     const std::function<void(Command&)>& add_subcommands) {
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  const std::vector<std::string> trailing(dashes == arguments.end() ? dashes : dashes + 1,
                                          arguments.end());
  arguments.erase(dashes, arguments.end());

  for (std::string& argument : arguments) {
    if (argument.ends_with(']')) argument += kShield;
  }

  CLI::App app(summary, "posewire");
  app.allow_windows_style_options(false);  // or /dev/stdout and /work/x would be options there
  app.formatter(std::make_shared<HelpWithExamples>());
  app.set_version_flag("--version", version);
  app.require_subcommand(1);
  Command::Action chosen;
  Command program(app, chosen, trailing);
  add_subcommands(program);
  app.footer(examples);
  if (arguments.empty()) throw InputError("no command is given\n\n" + app.help());
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    reject_usage(app, error, arguments);
  }
  const CLI::App* last = &app;
  while (!last->get_subcommands().empty()) last = last->get_subcommands()[0];
  if (!trailing.empty() && last->get_group() != kTakesTrailingWords) {
    throw InputError(fmt::format("`{}` takes nothing after --", last->get_name()));
  }
  return chosen();
}

}  // namespace posewire::suite
