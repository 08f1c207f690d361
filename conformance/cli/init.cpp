#include <memory>
#include <string>

#include "cli/options.hpp"
#include "starter/starter.hpp"

namespace posewire::suite {

void add_init_command(Command& program) {
  struct Arguments {
    std::string language;
    std::string folder;
    bool example = false;
  };
  Command command =
      program.subcommand("init", "Write a starter adapter, or a working example",
                         "  posewire init python my-port\n  posewire init rust --example example");
  const auto arguments = std::make_shared<Arguments>();
  command.required("LANGUAGE", "", arguments->language, kit_languages());
  command.required("DIR", "", arguments->folder, "Where to write it");
  command.flag("--example", arguments->example, "Write a codec that conforms, not a starter");
  command.action([arguments] {
    const Project project = arguments->example ? Project::example : Project::starter;
    print(write_project(arguments->language, project, arguments->folder));
    return 0;
  });
}

}  // namespace posewire::suite
