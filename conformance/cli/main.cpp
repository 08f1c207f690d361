#include <fmt/format.h>

#include <cstdio>
#include <new>

#include "cli/command.hpp"
#include "platform/console.hpp"
#include "platform/interrupts.hpp"
#include "support/version.hpp"

namespace posewire::suite {
namespace {

constexpr int kCouldNotRun = 2;

constexpr const char* kExamples = R"(Examples:
  posewire check -- ./my-adapter          check a codec
  posewire init python my-port            start an adapter
  posewire table 10x4,8x4,6x16            see what a table costs
  posewire fit hero.glb --within 2cm      find the cheapest table
  posewire check --help                   each command has its own help

Exit status: 0 conforms, 1 does not, 2 could not run.)";

int run(const std::vector<std::string>& arguments) {
  const std::string version =
      fmt::format("posewire {} (protocol {}, vectors {}, reports {})", kSuiteVersion,
                  kProtocolVersion, kVectorFormat, kReportFormat);
  return run_command_line(
      arguments, "The conformance suite for the pose wire format", version, kExamples,
      [](Command& program) {
        for (const auto add :
             {add_check_command, add_measure_command, add_fit_command, add_trace_command,
              add_live_command, add_serve_command, add_replay_command, add_report_command,
              add_vectors_command, add_rules_command, add_table_command, add_explain_command,
              add_init_command}) {
          add(program);
        }
      });
}

}  // namespace
}  // namespace posewire::suite

int main(int argc, char** argv) {
  posewire::suite::prepare_standard_streams();
  try {
    return posewire::suite::run({argv + 1, argv + argc});
  } catch (const posewire::suite::Interrupted&) {
    std::fputs("posewire: interrupted\n", stderr);
  } catch (const std::bad_alloc&) {
    std::fputs("posewire: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "posewire: %s\n", error.what());
  }
  return posewire::suite::kCouldNotRun;
}
