#include "starter/starter.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <list>
#include <map>
#include <system_error>
#include <vector>

#include "platform/system.hpp"
#include "rules/rules.hpp"
#include "starter/kits.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

namespace fs = std::filesystem;

// Contents, by path within the project.
using ProjectFiles = std::map<std::string, std::string>;

const Kit& find_kit(const std::string& language) {
  for (const Kit& kit : kits()) {
    if (kit.language == lower(language)) return kit;
  }
  throw InputError(
      fmt::format("there is no kit for {}; choose {}", in_quotes(language), kit_languages()));
}

void place(const Kit& kit, const Placement& placement, ProjectFiles& files) {
  const std::string from = fmt::format("conformance/kits/{}/{}", kit.language, placement.from);
  for (const EmbeddedFile& file : embedded_files()) {
    const std::string_view folder = file.path.substr(0, file.path.rfind('/') + 1);
    if (file.path == from || folder == from)
      files[fmt::format("{}{}", placement.to, file.path.substr(from.size()))] = file.content;
  }
}

// What sets one of a kit's projects apart. In the texts, {} stands for its main file.
struct Plan {
  const ProjectLayout& layout;
  std::string check_options;
  std::string_view introduction;
  std::string_view done;
};

Plan plan_for(const Kit& kit, Project project, Role role) {
  const std::string options = role == Role::both ? "" : fmt::format(" --role {}", name_of(role));
  if (project == Project::example) {
    return {kit.example, options,
            "# An example pose codec\n\nIt conforms at the `exact` level. Start reading at `{}`.",
            "Wrote the example. Start reading at {}"};
  }
  if (role == Role::decoder) {
    return {kit.hook, options + " --table full",
            "# A game's client under test\n\n"
            "In `{}`, connect the function that takes your game's snapshots.\n\n"
            "- Put your game's table in place of `full`, such as `10x4,8x4,6x16`. Poses are then "
            "the only type,\n"
            "  with the wire index 0.\n"
            "- For a game with other types, give `--registry FILE` in place of `--table`. The file "
            "has a type's\n"
            "  name on each line, and after a type of your own its lanes, such as `Game.Health 16o "
            "8`.\n"
            "- Add `--level wire` if your floats need only be close to the engine's.",
            "Wrote a starter with one hook. Connect your game's receiver in {},\n"
            "put its table in place of `full`"};
  }
  return {kit.starter, options,
          "# A pose codec\n\nFill in `{}` one operation at a time. The check judges those that are "
          "there, and lists\nthose still to do.",
          "Wrote a starter adapter. Fill in {} one operation at a time"};
}

// Adds the plan's options to each `check` command in a text.
std::string with_options(std::string text, const Plan& plan) {
  constexpr std::string_view kCheck = " check --";
  for (std::size_t at = text.find(kCheck); at != std::string::npos; at = text.find(kCheck, at + 1))
    text.insert(at + kCheck.rfind(' '), plan.check_options);
  return text;
}

std::string readme(const Kit& kit, const Plan& plan) {
  std::string text = fmt::format(fmt::runtime(plan.introduction), plan.layout.main_file);
  text +=
      fmt::format("\n\nIt needs {}.\n\n```sh\n{}\n```\n\n", kit.needs, join(kit.commands, "\n"));
  if (!kit.windows_commands.empty())
    text += fmt::format("On Windows:\n\n```\n{}\n```\n\n", join(kit.windows_commands, "\n"));
  return fmt::format("{}{}\nA failure names a rule, and `posewire rules ID` prints it.\n", text,
                     kit.advice);
}

// Windows PowerShell has no `&&`, so there each command gets its own line.
std::string commands_to_paste(const Kit& kit, const Plan& plan, const std::string& folder) {
  const std::string_view then = kOnWindows ? "\n  " : " && ";
  const Commands& commands =
      kOnWindows && !kit.windows_commands.empty() ? kit.windows_commands : kit.commands;
  return fmt::format("  {}{}{}\n", shell_command({"cd", folder}), then,
                     with_options(join(commands, then), plan));
}

bool is_taken(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

void write_all(const ProjectFiles& files, const fs::path& folder) {
  for (const auto& [name, content] : files) {
    if (is_taken(folder / name))
      throw InputError(printable((folder / name).string()) +
                       " is there already; nothing was written");
  }
  std::list<OutputFile> outputs;
  for (const auto& [name, content] : files) {
    create_folder((folder / name).parent_path().string());
    OutputFile& output = outputs.emplace_back((folder / name).string());
    output.write(content);
    output.flush();
  }
  for (OutputFile& output : outputs) output.commit();
  for (const auto& [name, content] : files) {
    std::error_code ignored;
    if (content.starts_with("#!"))
      fs::permissions(folder / name, fs::perms::owner_exec, fs::perm_options::add, ignored);
  }
}

}  // namespace

std::string kit_languages() {
  std::vector<std::string> names;
  for (const Kit& kit : kits()) names.emplace_back(kit.language);
  return listed(names, "or");
}

std::string write_project(const std::string& language, Project project, const std::string& folder,
                          Role role) {
  const Kit& kit = find_kit(language);
  const Plan plan = plan_for(kit, project, role);
  ProjectFiles files;
  for (const Placement& placement : kit.shared) place(kit, placement, files);
  for (const Placement& placement : plan.layout.files) place(kit, placement, files);
  if (files.contains("Makefile")) files["Makefile"] = with_options(files["Makefile"], plan);
  // A project that has a README of its own can still take the kit.
  const bool has_readme = is_taken(fs::path(folder) / "README.md");
  files[has_readme ? "README.posewire.md" : "README.md"] = with_options(readme(kit, plan), plan);
  write_all(files, folder);

  const std::string main_file = printable((fs::path(folder) / plan.layout.main_file).string());
  return fmt::format("{}, and check it with:\n\n{}",
                     fmt::format(fmt::runtime(plan.done), main_file),
                     commands_to_paste(kit, plan, folder));
}

}  // namespace posewire::suite
