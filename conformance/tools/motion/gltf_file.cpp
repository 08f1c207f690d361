#include "motion/gltf_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "motion/gltf.hpp"
#include "platform/files.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kGlbMagic = "glTF";
constexpr std::size_t kGlbHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;
constexpr std::uintmax_t kMaxModelBytes = std::uintmax_t{1} << 30;
constexpr std::size_t kMaxNumbers = 100'000'000;

// The values of `componentType`.
constexpr int kInt8 = 5120;
constexpr int kUint8 = 5121;
constexpr int kInt16 = 5122;
constexpr int kUint16 = 5123;
constexpr int kUint32 = 5125;
constexpr int kFloat = 5126;

std::size_t bytes_in(int type) {
  if (type == kInt8 || type == kUint8) return 1;
  if (type == kInt16 || type == kUint16) return 2;
  if (type == kUint32 || type == kFloat) return 4;
  throw InputError(fmt::format("unknown componentType {}", type));
}

// A normalised integer stands for a number from -1 or 0 to 1.
float number_in(Word raw, int type, bool is_normalised) {
  if (type == kFloat) return std::bit_cast<float>(raw);
  const float number = type == kInt8    ? static_cast<float>(static_cast<std::int8_t>(raw))
                       : type == kInt16 ? static_cast<float>(static_cast<std::int16_t>(raw))
                                        : static_cast<float>(raw);
  const float top = type == kInt8    ? 127.F
                    : type == kUint8 ? 255.F
                    : type == kInt16 ? 32767.F
                                     : 65535.F;
  return is_normalised ? std::max(number / top, -1.F) : number;
}

// Every key that is read anywhere in this folder, but for the numbered ones.
constexpr std::string_view kUsedKeys =
    " asset version extensions extensionsRequired name nodes children translation rotation scale"
    " matrix mesh skin skins joints inverseBindMatrices meshes primitives attributes POSITION"
    " indices mode animations channels sampler target node path KHR_animation_pointer pointer"
    " samplers input output interpolation accessors bufferView byteOffset componentType normalized"
    " count type sparse values bufferViews buffer byteLength byteStride buffers uri ";

bool is_used_key(std::string_view key) {
  return key.starts_with("JOINTS_") || key.starts_with("WEIGHTS_") ||
         key.find('\\') != std::string_view::npos ||
         kUsedKeys.find(' ' + std::string(key) + ' ') != std::string_view::npos;
}

// Past the JSON string that starts at `at`, or else past that one character.
std::size_t past_token(std::string_view json, std::size_t at) {
  if (json[at] != '"') return at + 1;
  for (++at; at < json.size() && json[at] != '"'; ++at) at += json[at] == '\\' ? 1 : 0;
  return std::min(at + 1, json.size());
}

// Puts 0 for the value of every other key. The parser takes all of a document or none, and
// exporters put what it refuses into `extras` and the like: NaN, huge integers, deep nests.
std::string with_only_used_values(std::string_view json) {
  std::string kept;
  for (std::size_t at = 0; at < json.size();) {
    const std::string_view token = json.substr(at, past_token(json, at) - at);
    kept += token;
    at += token.size();
    if (token.size() < 2) continue;
    const std::size_t colon = json.find_first_not_of(" \t\r\n", at);
    if (colon >= json.size() || json[colon] != ':' ||
        is_used_key(token.substr(1, token.size() - 2)))
      continue;
    kept += ":0";
    for (int depth = 0; at < json.size(); at = past_token(json, at)) {
      if (json[at] == '[' || json[at] == '{') ++depth;
      if (json[at] == ']' || json[at] == '}') --depth;
      if (depth < 0 || (depth == 0 && json[at] == ',')) break;
    }
  }
  return kept;
}

Word little_endian_word(std::string_view bytes) {
  Word word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    word |= Word{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return word;
}

// The content of the .glb chunk that `rest` starts with. `rest` moves on to the next.
std::string_view take_chunk(std::string_view& rest) {
  const std::size_t size = little_endian_word(rest.substr(0, 4));
  if (rest.size() < kChunkHeaderBytes || size > rest.size() - kChunkHeaderBytes)
    throw InputError("the file is cut short");
  const std::string_view content = rest.substr(kChunkHeaderBytes, size);
  rest.remove_prefix(kChunkHeaderBytes + size);
  return content;
}

std::string from_base64(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  Word pending = 0;
  int pending_bits = 0;
  for (const char c : text.substr(0, text.find('='))) {
    const std::size_t digit = kDigits.find(c);
    if (digit == std::string_view::npos) throw InputError("a buffer's data is not base64");
    pending = pending << 6 | static_cast<Word>(digit);
    pending_bits += 6;
    if (pending_bits >= 8) bytes += static_cast<char>(pending >> (pending_bits -= 8));
  }
  return bytes;
}

// "a%20b.bin" names the file "a b.bin".
std::string file_name_in(std::string_view uri) {
  std::string name;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const Bytes escaped =
        uri[i] == '%' ? from_hex(uri.substr(i + 1, 2)).value_or(Bytes()) : Bytes();
    name += escaped.empty() ? uri[i] : static_cast<char>(escaped[0]);
    i += 2 * escaped.size();
  }
  return name;
}

// A model may come from anyone, so it may name no file outside its own folder.
std::string buffer_path(const std::string& model_path, const std::string& name) {
  namespace fs = std::filesystem;
  std::error_code error;
  // MinGW's canonical() follows no link.
  const fs::path folder =
      final_path(fs::canonical(fs::absolute(model_path, error).parent_path(), error));
  const fs::path file = error ? fs::path() : final_path(fs::canonical(folder / name, error));
  if (error)
    throw InputError(
        fmt::format("cannot read the buffer {}: {}", in_quotes(name), error.message()));
  if (std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first != folder.end()) {
    throw InputError(fmt::format("the buffer {} is outside the model's folder, so it is not opened",
                                 in_quotes(name)));
  }
  return file.string();
}

std::size_t size_or_zero(const JsonValue& object, std::string_view key) {
  const std::optional<JsonValue> size = object.find(key);
  return size ? static_cast<std::size_t>(size->integer(0, INT32_MAX)) : 0;
}

}  // namespace

std::vector<JsonValue> items_under(const JsonValue& object, std::string_view key) {
  const std::optional<JsonValue> list = object.find(key);
  return list ? list->items() : std::vector<JsonValue>();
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

GltfFile::GltfFile(std::string path, std::string_view bytes) : path_(std::move(path)) {
  if (bytes.empty()) throw InputError("the file is empty");
  std::string_view json = bytes;
  if (bytes.starts_with(kGlbMagic)) {
    if (bytes.size() < kGlbHeaderBytes) throw InputError("the file is cut short");
    if (little_endian_word(bytes.substr(4, 4)) != 2)
      throw InputError("only version 2 of glTF is read");
    bytes.remove_prefix(kGlbHeaderBytes);
    json = take_chunk(bytes);
    if (bytes.size() >= kChunkHeaderBytes && bytes.substr(4).starts_with("BIN"))
      binary_chunk_ = take_chunk(bytes);
  }
  if (json.starts_with(kByteOrderMark)) json.remove_prefix(kByteOrderMark.size());
  root_ = parser_.parse(with_only_used_values(json));
  const JsonValue version = root_["asset"]["version"];
  if (!version.text().starts_with("2.")) version.reject("2.0");
}

const std::vector<JsonValue>& GltfFile::list(std::string_view name) {
  if (!lists_.contains(name)) lists_[name] = items_under(root_, name);
  return lists_[name];
}

int GltfFile::index_in(std::string_view name, const JsonValue& index, std::string_view what) {
  const std::int64_t place = index.integer(0, INT32_MAX);
  if (place >= std::ssize(list(name)))
    throw InputError(fmt::format("there is no {} {}", what, place));
  return static_cast<int>(place);
}

std::vector<std::string> GltfFile::buffer_files() {
  std::vector<std::string> files;
  for (const JsonValue& buffer : list("buffers")) {
    const std::optional<JsonValue> uri = buffer.find("uri");
    if (!uri || uri->text().starts_with("data:")) continue;
    files.push_back(path_.substr(0, path_.find_last_of("/\\") + 1) + file_name_in(uri->text()));
  }
  return files;
}

std::string_view GltfFile::buffer(int index) {
  const JsonValue& buffer = list("buffers")[index];
  const std::optional<JsonValue> place = buffer.find("uri");
  if (place && !buffers_.contains(index)) {
    const std::string uri = place->text();
    std::string content = uri.starts_with("data:")
                              ? from_base64(std::string_view(uri).substr(uri.find(',') + 1))
                              : model_bytes(buffer_path(path_, file_name_in(uri)));
    buffers_[index] = std::move(content);
  }
  const std::string_view bytes = place ? std::string_view(buffers_[index]) : binary_chunk_;
  const auto length = static_cast<std::size_t>(buffer["byteLength"].integer(1, kMaxModelBytes));
  if (bytes.size() < length) {
    throw InputError(fmt::format("buffer {} has {}, but its byteLength is {}", index,
                                 counted(bytes.size(), "byte"), length));
  }
  return bytes.substr(0, length);
}

// `source` has a `bufferView`, and may have a `byteOffset` into it.
std::vector<Word> GltfFile::components(const JsonValue& source, std::size_t count,
                                       std::size_t width, int type) {
  const int view_index = index_in("bufferViews", source["bufferView"], "buffer view");
  const JsonValue& view = list("bufferViews")[view_index];
  const std::string_view data = buffer(index_in("buffers", view["buffer"], "buffer"));
  const std::size_t start = size_or_zero(view, "byteOffset");
  const std::size_t length = size_or_zero(view, "byteLength");
  if (start + length > data.size())
    throw InputError(fmt::format("buffer view {} runs past the end of its buffer", view_index));
  const std::size_t size = bytes_in(type);
  const std::size_t given_stride = size_or_zero(view, "byteStride");
  const std::size_t stride = given_stride == 0 ? size * width : given_stride;
  if (stride < size * width) throw InputError("its elements are larger than the byteStride");
  const std::size_t offset = size_or_zero(source, "byteOffset");
  if (count > 0 && offset + std::uint64_t{count - 1} * stride + size * width > length)
    throw InputError(fmt::format("it runs past the end of buffer view {}", view_index));
  std::vector<Word> raw(count * width);
  for (std::size_t i = 0; i < raw.size(); ++i) {
    const std::size_t at = start + offset + i / width * stride + i % width * size;
    raw[i] = little_endian_word(data.substr(at, size));
  }
  return raw;
}

std::vector<float> GltfFile::decoded(const JsonValue& accessor, std::size_t width) {
  const std::uint64_t count = accessor["count"].natural();
  if (count == 0) throw InputError("it is empty");
  if (count > (kMaxNumbers - numbers_read_) / width)
    throw InputError("the file has more numbers than the limit of " + with_commas(kMaxNumbers));
  numbers_read_ += count * width;
  const int type = accessor["componentType"].int32();
  if (type == kUint32 && width > 1) throw InputError("only indices may have componentType 5125");
  const bool is_normalised = accessor.find("normalized") && accessor["normalized"].boolean();
  std::vector<Word> raw = accessor.find("bufferView") ? components(accessor, count, width, type)
                                                      : std::vector<Word>(count * width);
  if (const std::optional<JsonValue> sparse = accessor.find("sparse")) {
    const std::size_t changed = size_or_zero(*sparse, "count");
    if (changed > count) throw InputError("its sparse count is above its count");
    const JsonValue indices = (*sparse)["indices"];
    const std::vector<Word> places =
        components(indices, changed, 1, indices["componentType"].int32());
    const std::vector<Word> values = components((*sparse)["values"], changed, width, type);
    for (std::size_t i = 0; i < changed; ++i) {
      if (places[i] >= count) throw InputError("a sparse index is past its end");
      std::copy_n(&values[i * width], width, &raw[places[i] * width]);
    }
  }
  std::vector<float> numbers(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) {
    numbers[i] = number_in(raw[i], type, is_normalised);
    if (!(std::abs(numbers[i]) <= kMaxCoordinate))
      throw InputError(fmt::format("element {} is not a number within 1e12", i / width));
  }
  return numbers;
}

GltfNumbers GltfFile::numbers(const JsonValue& accessor, std::size_t width) {
  const int index = index_in("accessors", accessor, "accessor");
  try {
    const JsonValue& described = list("accessors")[index];
    const std::string type = width == 1    ? "SCALAR"
                             : width == 16 ? "MAT4"
                                           : fmt::format("VEC{}", width);
    if (described["type"].text() != type)
      throw InputError("its elements must have " + counted(width, "number"));
    GltfNumbers& numbers = numbers_[index];
    if (!numbers) numbers = std::make_shared<std::vector<float>>(decoded(described, width));
    return numbers;
  } catch (const InputError& error) {
    throw InputError(fmt::format("accessor {}: {}", index, error.what()));
  }
}

}  // namespace posewire::suite
