#include "starter/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <list>
#include <vector>

#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

namespace fs = std::filesystem;

struct StarterFile {
  std::string_view source;  // within the kit
  std::string_view name;
};

struct Kit {
  std::string_view language;
  std::vector<StarterFile> files;  // the one to edit comes first
  std::string_view commands;
};

const Kit& find_kit(const std::string& language) {
  static const std::vector<Kit> kits = {
      {"c",
       {{"starter/codec.c", "codec.c"},
        {"starter/Makefile", "Makefile"},
        {"include/posewire/codec.h", "posewire/codec.h"}},
       "make && posewire check --plugin ./libcodec.so"},
      {"csharp",
       {{"starter/Codec.cs", "Codec.cs"},
        {"starter/Adapter.csproj", "Adapter.csproj"},
        {"Adapter.cs", "Adapter.cs"},
        {"IPoseCodec.cs", "IPoseCodec.cs"},
        {"nuget.config", "nuget.config"}},
       "dotnet build -c Release -o out && posewire check -- dotnet out/Adapter.dll"},
      {"python",
       {{"starter_adapter.py", "adapter.py"}, {"posewire_adapter.py", "posewire_adapter.py"}},
       "posewire check -- python3 adapter.py"}};
  const auto kit = std::find_if(kits.begin(), kits.end(),
                                [&](const Kit& each) { return each.language == lower(language); });
  if (kit == kits.end())
    throw InputError(
        fmt::format("there is no kit for {}; choose c, csharp or python", in_quotes(language)));
  return *kit;
}

}  // namespace

std::string write_starter(const std::string& language, const std::string& folder) {
  const Kit& kit = find_kit(language);
  std::error_code error;
  for (const StarterFile& file : kit.files) {
    const fs::path path = fs::path(folder) / file.name;
    if (fs::exists(fs::symlink_status(path, error)))
      throw InputError(printable(path.string()) + " is there already; nothing was written");
  }
  std::list<OutputFile> outputs;
  for (const StarterFile& file : kit.files) {
    const fs::path path = fs::path(folder) / file.name;
    create_folder(path.parent_path().string());
    OutputFile& output = outputs.emplace_back(path.string());
    output.write(embedded(fmt::format("conformance/kits/{}/{}", kit.language, file.source)));
    output.flush();
  }
  for (OutputFile& output : outputs) output.commit();
  const fs::path main_file = fs::path(folder) / kit.files[0].name;
  if (kit.language == "python")
    fs::permissions(main_file, fs::perms::owner_exec, fs::perm_options::add, error);
  return fmt::format(
      "Wrote a starter adapter. Fill in {} one operation at a time, and check it with:\n\n  {} && "
      "{}\n",
      printable(main_file.string()), shell_command({"cd", folder}), kit.commands);
}

}  // namespace posewire::suite
