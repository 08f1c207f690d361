#include "helpers.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include "mutants/variant_codec.hpp"
#include "platform/process.hpp"

namespace posewire::suite {

std::string source_path(const std::string& relative) { return POSEWIRE_SOURCE_DIR "/" + relative; }

std::string plugin_path(const std::string& name) {
  return POSEWIRE_LIBRARY_DIR "/" POSEWIRE_PLUGIN_PREFIX + name + POSEWIRE_PLUGIN_SUFFIX;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file) << path;
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::string replaced(std::string text, const std::string& old_text, const std::string& new_text) {
  const std::size_t at = text.find(old_text);
  EXPECT_NE(at, std::string::npos) << old_text;
  return at == std::string::npos ? text : text.replace(at, old_text.size(), new_text);
}

Scratch::Scratch() {
  do {
    folder_ = std::filesystem::temp_directory_path() /
              ("posewire-test-" + std::to_string(std::random_device()()));
  } while (!std::filesystem::create_directory(folder_));
}

Scratch::~Scratch() { std::filesystem::remove_all(folder_); }

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    found.push_back(entry.path().filename().string());
  std::sort(found.begin(), found.end());
  return found;
}

Ran run_program(const std::vector<std::string>& command, std::string input) {
  Process process(command);
  Ran ran;
  while (!process.output_closed() || !process.ending()) {
    if (input.empty() && !process.has_unread_input()) process.close_input();
    ran.out += process.pump(input, std::chrono::milliseconds(2));
  }
  ran.errors = process.error_tail();
  const Process::End end = process.ending().value();
  EXPECT_TRUE(end.status.has_value()) << end.how << '\n' << ran.errors;
  ran.status = end.status.value_or(ran.status);
  return ran;
}

Ran run_posewire(std::vector<std::string> arguments, const std::string& input) {
  arguments.insert(arguments.begin(), POSEWIRE_PROGRAM);
  return run_program(arguments, input);
}

std::vector<std::string> check_of_mutant(const std::string& mutant,
                                         std::vector<std::string> options) {
  options.insert(options.begin(), "check");
  options.insert(options.end(), {"--", POSEWIRE_PROGRAM, "serve", "--mutant", mutant});
  return options;
}

LocalSubject::Factory tampered(const Tampering& change) {
  class Tampered : public ReferenceCodec {
   public:
    explicit Tampered(Tampering how) : how_(std::move(how)) {}
    Reply carry_out(const Request& request) override {
      return how_(request, ReferenceCodec::carry_out(request));
    }

   private:
    Tampering how_;
  };
  return [change] { return std::make_unique<Tampered>(change); };
}

Results check_codec(const LocalSubject::Factory& make_codec, CheckOptions options) {
  LocalSubject subject(make_codec);
  options.start_job = [&] { return std::make_unique<LocalSubject>(make_codec); };
  return run_check(subject, options);
}

Results check_mutant(const std::string& name, CheckOptions options) {
  return check_codec([&] { return std::make_unique<VariantCodec>(find_mutant(name).variant); },
                     std::move(options));
}

Results with_known(const std::string& list, const std::string& mutant, const std::string& only) {
  CheckOptions options = scoped(Level::exact, {only});
  options.cases = 5;
  options.run.known = KnownFailures(TextFile::from_memory("known.txt", list));
  return check_mutant(mutant, options);
}

CheckOptions scoped(Level level, const std::vector<std::string>& only) {
  return {{Scope(level, only)}};
}

std::vector<std::string> failed_rules(const Results& results) {
  std::vector<std::string> ids;
  ids.reserve(results.failures.size());
  for (const Failure& failure : results.failures) ids.emplace_back(failure.rule.id());
  return ids;
}

std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

}  // namespace posewire::suite
