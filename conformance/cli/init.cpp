#include <memory>
#include <optional>
#include <string>

#include "cli/options.hpp"
#include "rules/rules.hpp"
#include "starter/starter.hpp"

namespace posewire::suite {

void add_init_command(Command& program) {
  struct Arguments {
    std::string language;
    std::string folder;
    bool example = false;
    std::optional<std::string> role;
  };
  Command command = program.subcommand("init", "Write a starter adapter, or a working example",
                                       "  posewire init python my-port\n"
                                       "  posewire init csharp my-client --role decoder\n"
                                       "  posewire init rust --example example");
  const auto arguments = std::make_shared<Arguments>();
  command.required("LANGUAGE", "", arguments->language, kit_languages());
  command.required("DIR", "", arguments->folder, "Where to write it");
  command.flag("--example", arguments->example, "Write a codec that conforms, not a starter");
  command.text("--role", "ROLE", arguments->role,
               "decoder, whose starter has one hook; encoder; or both (the default)");
  command.action([arguments] {
    const Project project = arguments->example ? Project::example : Project::starter;
    const Role role = role_named(arguments->role.value_or("both"));
    print(write_project(arguments->language, project, arguments->folder, role));
    return 0;
  });
}

}  // namespace posewire::suite
