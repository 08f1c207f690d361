// The storage of a glTF file: its JSON, its buffers, and the numbers that its accessors describe.
// Only what is asked for is checked or loaded, and a key can be read only if kUsedKeys lists it.
// Everything here throws InputError.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/json_reader.hpp"

namespace posewire::suite {

using GltfNumbers = std::shared_ptr<const std::vector<float>>;  // channels often share their times

// The list under `key`, which may be absent.
std::vector<JsonValue> items_under(const JsonValue& object, std::string_view key);

// The whole of a regular file.
std::string model_bytes(const std::string& path);

class GltfFile {
 public:
  // `bytes` is .gltf or .glb, and must outlive this. Buffers' files are looked for beside `path`.
  GltfFile(std::string path, std::string_view bytes);

  // One of the lists at the top of the JSON, such as "nodes".
  const std::vector<JsonValue>& list(std::string_view name);
  // `index`, once it is known to be within that list. `what` names an item in messages.
  int index_in(std::string_view name, const JsonValue& index, std::string_view what);

  // `width` numbers for each element of an accessor. They live as long as this does.
  GltfNumbers numbers(const JsonValue& accessor, std::size_t width);
  // Every file that a buffer names, whether or not it was needed.
  std::vector<std::string> buffer_files();

 private:
  std::string_view buffer(int index);
  std::vector<Word> components(const JsonValue& source, std::size_t count, std::size_t width,
                               int type);
  std::vector<float> decoded(const JsonValue& accessor, std::size_t width);

  std::string path_;
  JsonParser parser_;
  JsonValue root_;
  std::string_view binary_chunk_;
  std::map<std::string_view, std::vector<JsonValue>> lists_;
  std::map<int, std::string> buffers_;
  std::map<int, GltfNumbers> numbers_;
  std::size_t numbers_read_ = 0;
};

}  // namespace posewire::suite
