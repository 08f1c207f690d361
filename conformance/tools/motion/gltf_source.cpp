#include "motion/gltf_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "motion/gltf.hpp"
#include "platform/files.hpp"
#include "support/escape.hpp"
#include "support/json_reader.hpp"
#include "support/json_writer.hpp"

namespace posewire::suite {
namespace {

constexpr std::uintmax_t kMaxModelBytes = std::uintmax_t{1} << 30;
constexpr std::size_t kGlbHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;

std::vector<JsonValue> items_under(const JsonValue& object, std::string_view key) {
  const std::optional<JsonValue> list = object.find(key);
  return list ? list->items() : std::vector<JsonValue>();
}

// tinygltf takes an optional member that it cannot read for one that is absent.
void require_numbers(const JsonValue& root) {
  const auto require = [](const JsonValue& number) {
    number.integer(0, INT32_MAX);
    if (!parse_integer(number.compact())) number.reject("an integer with no decimal point");
  };
  const auto require_members = [&](const JsonValue& object) {
    for (const std::string_view key : {"bufferView", "byteOffset", "byteStride"}) {
      if (const std::optional<JsonValue> number = object.find(key)) require(*number);
    }
  };
  for (const JsonValue& view : items_under(root, "bufferViews")) require_members(view);
  for (const JsonValue& accessor : items_under(root, "accessors")) {
    require_members(accessor);
    if (const std::optional<JsonValue> sparse = accessor.find("sparse")) {
      require((*sparse)["count"]);
      require_members((*sparse)["indices"]);
      require_members((*sparse)["values"]);
    }
  }
  for (const JsonValue& node : items_under(root, "nodes")) {
    for (const JsonValue& child : items_under(node, "children")) require(child);
    for (const std::string_view key : {"translation", "rotation", "scale", "matrix"}) {
      for (const JsonValue& number : items_under(node, key)) number.real();
    }
  }
  for (const JsonValue& skin : items_under(root, "skins")) {
    for (const JsonValue& joint : skin["joints"].items()) require(joint);
  }
  for (const JsonValue& animation : items_under(root, "animations")) {
    for (const JsonValue& channel : items_under(animation, "channels")) {
      require(channel["sampler"]);
      channel["target"]["path"].text();
      if (const std::optional<JsonValue> node = channel["target"].find("node")) require(*node);
    }
  }
}

// tinygltf knows few media types, and would read a plus in a file's name as a space.
std::string uri_for_library(const std::string& uri) {
  if (uri.starts_with("data:"))
    return "data:application/octet-stream;base64," + uri.substr(uri.find(',') + 1);
  std::string escaped;
  for (const char c : uri) escaped += c == '+' ? "%2B" : std::string_view(&c, 1);
  return escaped;
}

void put_buffers(JsonWriter& json, const JsonValue& root) {
  json.key("buffers").begin_array();
  for (const JsonValue& buffer : items_under(root, "buffers")) {
    json.begin_object().member("byteLength", buffer["byteLength"].integer(1, kMaxModelBytes));
    if (const std::optional<JsonValue> uri = buffer.find("uri"))
      json.member("uri", uri_for_library(uri->text()));
    json.end_object();
  }
  json.end_array();
}

std::string json_without_graphics(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  JsonParser parser;
  const JsonValue root = parser.parse(text);
  const JsonValue version = root["asset"]["version"];
  if (!version.text().starts_with("2.")) version.reject("2.0");
  for (const JsonValue& extension : items_under(root, "extensionsRequired")) {
    if (extension.text().ends_with("_meshopt_compression"))
      throw InputError("its buffers are compressed with meshopt; export it without compression");
  }
  require_numbers(root);

  std::string kept;
  JsonWriter json(kept);
  json.begin_object();
  for (const std::string_view key :
       {"asset", "bufferViews", "accessors", "nodes", "skins", "animations"}) {
    if (const std::optional<JsonValue> section = root.find(key))
      json.key(key).raw(section->compact());
  }
  put_buffers(json, root);
  json.end_object();
  return kept;
}

std::size_t glb_number(std::string_view bytes) {
  std::size_t number = 0;
  for (int i = 3; i >= 0; --i) number = number << 8 | static_cast<unsigned char>(bytes[i]);
  return number;
}

std::string glb_bytes(std::size_t number) {
  std::string bytes;
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

// The content of the chunk that `rest` starts with, which it then starts after.
std::string_view take_chunk(std::string_view& rest) {
  if (rest.size() < kChunkHeaderBytes || glb_number(rest) > rest.size() - kChunkHeaderBytes)
    throw InputError("the file is cut short");
  const std::string_view content = rest.substr(kChunkHeaderBytes, glb_number(rest));
  rest.remove_prefix(kChunkHeaderBytes + content.size());
  return content;
}

std::string glb_chunk(std::string_view type, std::string_view content, char padding) {
  const std::size_t size = (content.size() + 3) / 4 * 4;
  return glb_bytes(size).append(type).append(content).append(size - content.size(), padding);
}

}  // namespace

std::string without_graphics(std::string_view bytes) {
  if (bytes.empty()) throw InputError("the file is empty");
  if (!bytes.starts_with(kGlbMagic)) return json_without_graphics(bytes);
  if (bytes.size() < kGlbHeaderBytes) throw InputError("the file is cut short");
  if (glb_number(bytes.substr(4)) != 2) throw InputError("only version 2 of glTF is read");
  std::string_view rest = bytes.substr(kGlbHeaderBytes);
  std::string chunks = glb_chunk("JSON", json_without_graphics(take_chunk(rest)), ' ');
  constexpr std::string_view kBinary("BIN\0", 4);
  if (rest.size() >= kChunkHeaderBytes && rest.substr(4, 4) == kBinary)
    chunks += glb_chunk(kBinary, take_chunk(rest), '\0');
  return std::string(bytes.substr(0, 8)) + glb_bytes(kGlbHeaderBytes + chunks.size()) + chunks;
}

std::string buffer_path(const std::string& model_path, const std::string& uri) {
  namespace fs = std::filesystem;
  std::error_code error;
  // MinGW's canonical() follows no link.
  const fs::path folder =
      final_path(fs::canonical(fs::absolute(model_path, error).parent_path(), error));
  const fs::path file = error ? fs::path() : final_path(fs::canonical(folder / uri, error));
  if (error)
    throw InputError(fmt::format("cannot read the buffer {}: {}", in_quotes(uri), error.message()));
  if (std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first != folder.end()) {
    throw InputError(fmt::format("the buffer {} is outside the model's folder, so it is not opened",
                                 in_quotes(uri)));
  }
  return file.string();
}

std::string model_bytes(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("cannot read {}: {}", printable(path), error.message()));
  if (size > kMaxModelBytes)
    throw InputError(printable(path) + " is larger than the limit of 1 GiB");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw InputError("cannot read " + printable(path));
  return bytes;
}

bool is_gltf_file(const std::string& path) {
  std::string start(kGlbMagic.size(), '\0');
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error))  // a pipe would lose what is read here
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kGlbMagic || lower(path).ends_with(".gltf") || lower(path).ends_with(".glb");
}

GltfModel read_gltf(const std::string& path) { return parse_gltf(path, model_bytes(path)); }

}  // namespace posewire::suite
