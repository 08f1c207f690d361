#include "starter/starter.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <list>
#include <map>
#include <system_error>
#include <vector>

#include "platform/system.hpp"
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

std::string readme(const Kit& kit, Project project) {
  std::string text =
      project == Project::starter
          ? fmt::format(
                "# A pose codec\n\nFill in `{}` one operation at a time. The check judges those "
                "that are there, and lists\nthose still to do.",
                kit.starter.main_file)
          : fmt::format(
                "# An example pose codec\n\nIt conforms at the `exact` level. Start reading at "
                "`{}`.",
                kit.example.main_file);
  text +=
      fmt::format("\n\nIt needs {}.\n\n```sh\n{}\n```\n\n", kit.needs, join(kit.commands, "\n"));
  if (!kit.windows_commands.empty())
    text += fmt::format("On Windows:\n\n```\n{}\n```\n\n", join(kit.windows_commands, "\n"));
  return fmt::format("{}{}\nA failure names a rule, and `posewire rules ID` prints it.\n", text,
                     kit.advice);
}

// Windows PowerShell has no `&&`, so there each command gets its own line.
std::string commands_to_paste(const Kit& kit, const std::string& folder) {
  const std::string_view then = kOnWindows ? "\n  " : " && ";
  const Commands& commands =
      kOnWindows && !kit.windows_commands.empty() ? kit.windows_commands : kit.commands;
  return fmt::format("  {}{}{}\n", shell_command({"cd", folder}), then, join(commands, then));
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

std::string write_project(const std::string& language, Project project, const std::string& folder) {
  const Kit& kit = find_kit(language);
  const ProjectLayout& layout = project == Project::starter ? kit.starter : kit.example;
  ProjectFiles files;
  for (const Placement& placement : kit.shared) place(kit, placement, files);
  for (const Placement& placement : layout.files) place(kit, placement, files);
  // A project that has a README of its own can still take the kit.
  const bool has_readme = is_taken(fs::path(folder) / "README.md");
  files[has_readme ? "README.posewire.md" : "README.md"] = readme(kit, project);
  write_all(files, folder);

  const std::string main_file = printable((fs::path(folder) / layout.main_file).string());
  const std::string done =
      project == Project::starter
          ? fmt::format("Wrote a starter adapter. Fill in {} one operation at a time", main_file)
          : fmt::format("Wrote the example. Start reading at {}", main_file);
  return fmt::format("{}, and check it with:\n\n{}", done, commands_to_paste(kit, folder));
}

}  // namespace posewire::suite
