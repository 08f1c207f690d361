#include "golden/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "golden/sweep_digests.hpp"
#include "support/digest.hpp"
#include "support/embedded.hpp"
#include "support/escape.hpp"
#include "support/json_reader.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;
constexpr std::size_t kCasesListed = 50;

// Each case's JSON without white space, by id.
std::map<std::string, std::string> cases_in(const std::string& text) {
  JsonParser parser;
  std::map<std::string, std::string> cases;
  for (const JsonValue& each : parser.parse(text)["cases"].items())
    cases[each["id"].text()] += each.compact();
  return cases;
}

std::vector<std::string> case_differences(const VectorFile& expected, const std::string& found,
                                          std::string_view changed) {
  std::map<std::string, std::string> theirs = cases_in(found);
  std::vector<std::string> lines;
  for (const auto& [id, json] : cases_in(expected.content)) {
    const auto their = theirs.extract(id);
    if (!their || their.mapped() != json)
      lines.push_back(
          fmt::format("{}: case {} is {}", expected.name, id, their ? changed : "missing"));
  }
  for (const auto& [id, json] : theirs)
    lines.push_back(fmt::format("{}: case {} is not one of ours", expected.name, excerpt(id)));
  if (lines.empty())
    lines.push_back(fmt::format("{}: is {} outside its cases, in its header, order or layout",
                                expected.name, changed));
  if (const std::size_t more = lines.size() - std::min(lines.size(), kCasesListed); more > 0) {
    lines.resize(kCasesListed);
    lines.push_back(fmt::format("{}: and {} more cases", expected.name, with_commas(more)));
  }
  return lines;
}

// Line ends, a byte order mark and blank lines make no difference.
std::optional<std::string> content_of(const std::string& folder, const std::string& name) {
  const std::string path = folder + '/' + name;
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return std::nullopt;
  return TextFile(path).rest(kMaxFileBytes);
}

}  // namespace

std::vector<std::string> vector_differences(const std::string& folder,
                                            const std::vector<VectorFile>& expected) {
  const std::string manifest = lower(content_of(folder, expected.back().name).value_or(""));
  std::vector<std::string> lines;
  for (const VectorFile& file : expected) {
    const std::optional<std::string> found = content_of(folder, file.name);
    if (!found) {
      lines.push_back(file.name + ": is missing");
    } else if (&file == &expected.back()) {
      if (manifest != file.content)
        lines.push_back(file.name + ": does not list the digests of this release's files");
    } else if (*found != file.content) {
      // What its own manifest vouches for was generated, though by another release.
      const bool vouched_for = manifest.find(file_digest(*found)) != std::string::npos;
      try {
        for (std::string& line : case_differences(file, *found, vouched_for ? "stale" : "edited"))
          lines.push_back(std::move(line));
      } catch (const InputError& error) {
        lines.push_back(fmt::format("{}: is damaged: {}", file.name, error.what()));
      }
    }
  }
  return lines;
}

VectorFile vector_schema() {
  return {"vectors.schema.json", std::string(embedded("vectors/vectors.schema.json"))};
}

bool has_stale_schema(const std::string& folder) {
  const VectorFile schema = vector_schema();
  const std::optional<std::string> found = content_of(folder, schema.name);
  return found && found != TextFile::from_memory(schema.name, schema.content).rest(kMaxFileBytes);
}

std::vector<std::string> stray_vector_files(const std::string& folder) {
  std::set<std::string> ours = {std::string(kSweepsName), vector_schema().name};
  for (const VectorFile& file : vector_files()) ours.insert(file.name);
  std::vector<std::string> lines;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (!lower(name).ends_with(".json") || name.starts_with('.') || ours.contains(name)) continue;
    try {
      JsonParser parser;
      const JsonValue json = parser.parse(TextFile(entry.path().string()).rest(kMaxFileBytes));
      if (json.is_object() && !json.find("cases")) continue;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the loop would trip on it
    }
    lines.push_back(printable(name) +
                    ": is not one of ours, but a loop over *.json would load it; move it away");
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace posewire::suite
