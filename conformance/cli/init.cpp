#include "cli/options.hpp"
#include "starter/starter.hpp"

namespace posewire::suite {

void add_init_command(Command& program) {
  Command command =
      program.subcommand("init", "Write a starter adapter", "  posewire init python my-port");
  const auto arguments = std::make_shared<std::pair<std::string, std::string>>();
  command.required("LANGUAGE", "", arguments->first, "c, csharp or python");
  command.required("DIR", "", arguments->second, "Where to write it");
  command.action([arguments] {
    print(write_starter(arguments->first, arguments->second));
    return 0;
  });
}

}  // namespace posewire::suite
