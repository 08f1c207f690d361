#include "vectors/files.hpp"

#include <fmt/format.h>

#include "protocol/sweep.hpp"
#include "protocol/to_json.hpp"
#include "support/digest.hpp"
#include "support/version.hpp"
#include "vectors/tolerance.hpp"

namespace posewire::suite {

VectorFile file_of_cases(std::string_view chapter, const std::vector<const VectorCase*>& cases) {
  std::string text;
  JsonWriter json(text);
  json.begin_object()
      .member("format", kVectorFormat)
      .member("chapter", chapter)
      .key("cases")
      .begin_array();
  for (const VectorCase* each : cases) {
    json.new_line().begin_object().member("id", each->id).key("rules").begin_array();
    for (const Rule rule : each->rules) json.value(rule.id());
    json.end_array().member("about", each->about);
    json.member("role", name_of(operation_behind(each->request).role()));
    write_level_and_tolerance(json, *each);
    if (!each->cell.shape.empty()) json.member("shape", each->cell.shape);
    if (each->cell.width != 0) json.member("width", each->cell.width);
    write_request(json.key("request"), each->request);
    write_reply(json.key("reply"), each->reply);
    json.end_object();
  }
  return {fmt::format("{}.json", chapter), text + "\n]}\n"};
}

VectorFile manifest_of(std::string_view name, const std::vector<VectorFile>& files) {
  VectorFile manifest{std::string(name), {}};
  for (const VectorFile& file : files)
    manifest.content += fmt::format("{}  {}\n", file_digest(file.content), file.name);
  return manifest;
}

std::vector<VectorFile> vector_files() {
  std::vector<VectorFile> files;
  for (const std::string_view chapter : kChapters) {
    std::vector<const VectorCase*> cases;
    for (const VectorCase& each : golden_vectors().cases()) {
      if (each.chapter() == chapter) cases.push_back(&each);
    }
    files.push_back(file_of_cases(chapter, cases));
  }
  files.push_back(manifest_of(kManifestName, files));
  return files;
}

std::string vectors_digest() { return file_digest(vector_files().back().content); }

}  // namespace posewire::suite
