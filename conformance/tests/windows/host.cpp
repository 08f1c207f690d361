#include <cstdlib>
#include <map>
#include <regex>

#include "helpers.hpp"
#include "platform/windows/win32.hpp"

namespace posewire::suite {
namespace {

constexpr const char* kSignals = "it sends a signal; scripts/windows.sh tries Ctrl-C";
constexpr const char* kBash = "it is about what bash does";
constexpr const char* kPasted = "it pastes a printed command into bash";
constexpr const char* kDevices = "it needs the devices in /dev";
constexpr const char* kLinks = "making a symbolic link needs a privilege";

const std::map<std::string, const char*> kNotOnWindows = {
    {"Adapter.AChildThatTheShellGaveUsIsNotOursToEnd", kBash},
    {"Adapter.CtrlCWritesTheReportsMarkedIncomplete", kSignals},
    {"Adapter.OneThatIsNotExecutableIsToldSo", "files have no such mode"},
    {"Escape.APrintedCommandGivesTheShellBackTheSameWords", kPasted},
    {"Gltf.OpensNoFileOutsideItsFolderAndOverwritesNoBuffer", kLinks},
    {"Kits.AStarterRunsAtOnceWithEverythingStillToDo", kPasted},
    {"OutputFile.AFullDiskIsAnError", kDevices},
    {"OutputFile.WritesThroughALink", kLinks},
    {"SlowReports.AFailureNamesItsRuleFieldCauseAndACommandThatRepeatsIt", kPasted},
    {"TextFile.RefusesAnEndlessLine", kDevices},
};

class SkipByName : public ::testing::EmptyTestEventListener {
  void OnTestStart(const ::testing::TestInfo& test) override {
    const auto row = kNotOnWindows.find(std::string(test.test_suite_name()) + '.' + test.name());
    if (row != kNotOnWindows.end()) GTEST_SKIP() << "not on Windows: " << row->second;
  }
};

const bool kListening =
    (::testing::UnitTest::GetInstance()->listeners().Append(new SkipByName), true);

MATCHER_P(HasMatchOf, pattern, "") {
  return std::regex_search(arg, std::regex(pattern, std::regex::extended));
}

}  // namespace

::testing::Matcher<std::string> ContainsRegex(const std::string& posix_pattern) {
  return HasMatchOf(posix_pattern);
}

Ran run_shell(const std::string& /*command*/, const std::string& /*input*/) {
  ADD_FAILURE() << "Windows has no bash: use run_program(), or add this test to kNotOnWindows";
  return {};
}

bool is_running(int process_id) {
  const Handle process = owned(OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(process_id)));
  return process && WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT;
}

void set_variable(const std::string& name, const std::string& value) {
  _putenv_s(name.c_str(), value.c_str());
}

}  // namespace posewire::suite
