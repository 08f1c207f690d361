// The one file that sees tinygltf, which checks few of the indices and sizes that it reads.
#include <fmt/format.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "motion/gltf.hpp"
#include "motion/gltf_source.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxKeyNumbers = 100'000'000;

struct BufferFiles {
  std::string model_path;
  std::vector<std::string> opened;
};

// Releases after 2.7 ask for a file's size first, and want every callback to be set.
template <class Callbacks>
Callbacks confined_to(BufferFiles& files) {
  Callbacks callbacks{};
  callbacks.user_data = &files;
  callbacks.FileExists = [](const std::string&, void*) { return true; };
  callbacks.ExpandFilePath = [](const std::string& uri, void*) { return uri; };
  callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&,
                                void*) { return false; };
  callbacks.ReadWholeFile = [](std::vector<unsigned char>* content, std::string*,
                               const std::string& uri, void* context) {
    BufferFiles& known = *static_cast<BufferFiles*>(context);
    const std::string bytes =
        model_bytes(known.opened.emplace_back(buffer_path(known.model_path, uri)));
    content->assign(bytes.begin(), bytes.end());
    return true;
  };
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
      *size = 0;  // model_bytes() has the limit
      return true;
    };
  }
  return callbacks;
}

void load(tinygltf::Model& file, std::string_view bytes, BufferFiles& files) {
  const std::string source = without_graphics(bytes);
  const auto size = static_cast<unsigned>(source.size());
  tinygltf::TinyGLTF library;
  library.SetFsCallbacks(confined_to<tinygltf::FsCallbacks>(files));
  std::string error;
  std::string warning;
  const bool loaded =
      source.starts_with(kGlbMagic)
          ? library.LoadBinaryFromMemory(&file, &error, &warning,
                                         reinterpret_cast<const unsigned char*>(source.data()),
                                         size)
          : library.LoadASCIIFromString(&file, &error, &warning, source.data(), size, "");
  if (!loaded) throw InputError("not valid glTF: " + excerpt(trim(error), 160));
}

void require_index(int index, std::size_t count, std::string_view what) {
  if (index < 0 || static_cast<std::size_t>(index) >= count)
    throw InputError(fmt::format("there is no {} {}", what, index));
}

template <class Item>
const Item& item_of(const std::vector<Item>& items, int index, std::string_view what) {
  require_index(index, items.size(), what);
  return items[index];
}

std::size_t bytes_in(int component) {
  const int size = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(component));
  if (size < 1 || size > 4) throw InputError(fmt::format("unknown componentType {}", component));
  return static_cast<std::size_t>(size);
}

float number_in(Word raw, int component) {
  switch (component) {
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return std::bit_cast<float>(raw);
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return std::max(static_cast<float>(static_cast<std::int8_t>(raw)) / 127, -1.0F);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return static_cast<float>(raw) / 255;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return std::max(static_cast<float>(static_cast<std::int16_t>(raw)) / 32767, -1.0F);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return static_cast<float>(raw) / 65535;
    default:
      throw InputError(fmt::format("keys cannot have componentType {}", component));
  }
}

class Accessors {
 public:
  explicit Accessors(const tinygltf::Model& file) : file_(file) {}

  // `width` numbers for each of its elements.
  GltfChannel::Numbers numbers(int index, std::size_t width) {
    const tinygltf::Accessor& accessor = item_of(file_.accessors, index, "accessor");
    const int type = width == 1   ? TINYGLTF_TYPE_SCALAR
                     : width == 3 ? TINYGLTF_TYPE_VEC3
                                  : TINYGLTF_TYPE_VEC4;
    try {
      if (accessor.type != type)
        throw InputError("its elements must have " + counted(width, "number"));
      if (accessor.componentType != TINYGLTF_COMPONENT_TYPE_FLOAT && width != 4)
        throw InputError("only rotations may be integers");
      GltfChannel::Numbers& numbers = read_[index];
      if (!numbers) numbers = std::make_shared<std::vector<float>>(read(accessor, width));
      return numbers;
    } catch (const InputError& error) {
      throw InputError(fmt::format("accessor {}: {}", index, error.what()));
    }
  }

 private:
  std::vector<Word> components(int view_index, std::size_t offset, std::size_t count,
                               std::size_t width, int component) const {
    const tinygltf::BufferView& view = item_of(file_.bufferViews, view_index, "buffer view");
    const std::vector<unsigned char>& data = item_of(file_.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset)
      throw InputError(fmt::format("buffer view {} runs past the end of its buffer", view_index));
    const std::size_t size = bytes_in(component);
    const std::size_t stride = view.byteStride == 0 ? size * width : view.byteStride;
    if (stride < size * width) throw InputError("its elements are larger than the byteStride");
    const std::uint64_t span = count == 0 ? 0 : std::uint64_t{count - 1} * stride + size * width;
    if (offset > view.byteLength || span > view.byteLength - offset) {
      throw InputError(fmt::format("it runs past the end of buffer view {}", view_index));
    }
    std::vector<Word> raw(count * width);
    for (std::size_t i = 0; i < raw.size(); ++i) {
      const std::size_t at = view.byteOffset + offset + i / width * stride + i % width * size;
      for (std::size_t byte = 0; byte < size; ++byte) raw[i] |= Word{data[at + byte]} << (8 * byte);
    }
    return raw;
  }

  std::vector<float> read(const tinygltf::Accessor& accessor, std::size_t width) {
    const std::size_t count = accessor.count;
    if (count == 0) throw InputError("it is empty");
    if (count > numbers_left_ / width)
      throw InputError("the keys have more numbers than the limit of " +
                       with_commas(kMaxKeyNumbers));
    numbers_left_ -= count * width;
    const int component = accessor.componentType;
    std::vector<Word> raw =
        accessor.bufferView < 0
            ? std::vector<Word>(count * width)
            : components(accessor.bufferView, accessor.byteOffset, count, width, component);
    if (const auto& sparse = accessor.sparse; sparse.isSparse) {
      const auto changed = static_cast<std::size_t>(sparse.count);
      if (changed > count) throw InputError("its sparse count is above its count");
      const std::vector<Word> places =
          components(sparse.indices.bufferView, sparse.indices.byteOffset, changed, 1,
                     sparse.indices.componentType);
      const std::vector<Word> values =
          components(sparse.values.bufferView, sparse.values.byteOffset, changed, width, component);
      for (std::size_t i = 0; i < changed; ++i) {
        if (places[i] >= count) throw InputError("a sparse index is past its end");
        std::copy_n(&values[i * width], width, &raw[places[i] * width]);
      }
    }
    std::vector<float> numbers(raw.size());
    for (std::size_t i = 0; i < raw.size(); ++i) {
      numbers[i] = number_in(raw[i], component);
      if (!(std::abs(numbers[i]) <= kMaxCoordinate))
        throw InputError(fmt::format("element {} is not a number within 1e12", i / width));
    }
    return numbers;
  }

  const tinygltf::Model& file_;
  std::map<int, GltfChannel::Numbers> read_;
  std::size_t numbers_left_ = kMaxKeyNumbers;
};

GltfNode node_of(const tinygltf::Node& given, int index) {
  const auto has = [&](const std::vector<double>& numbers, std::size_t count, const char* key) {
    const auto in_range = [](double number) { return std::abs(number) <= kMaxCoordinate; };
    if (numbers.empty()) return false;
    if (numbers.size() == count && std::all_of(numbers.begin(), numbers.end(), in_range))
      return true;
    throw InputError(
        fmt::format("node {}: `{}` must be {} numbers within 1e12", index, key, count));
  };
  GltfNode node{given.name.empty() ? fmt::format("#{}", index) : given.name.substr(0, 256)};
  if (has(given.translation, 3, "translation"))
    std::copy_n(given.translation.begin(), 3, node.translation.begin());
  for (std::size_t i = 0; has(given.scale, 3, "scale") && i < 3; ++i)
    node.scale.axes[i][i] = given.scale[i];
  if (has(given.rotation, 4, "rotation")) {
    std::copy_n(given.rotation.begin(), 4, node.rotation.begin());
    if (dot(node.rotation, node.rotation) < 1e-12)
      throw InputError(fmt::format("node {}: `rotation` has no length", index));
    node.rotation = normalised(node.rotation);
  }
  if (has(given.matrix, 16, "matrix")) {
    Affine matrix;
    for (std::size_t i = 0; i < 3; ++i)
      std::copy_n(&given.matrix[4 * i], 3, matrix.axes[i].begin());
    std::copy_n(&given.matrix[12], 3, node.translation.begin());
    node.rotation = rotation_in(matrix);
    const auto [x, y, z, w] = node.rotation;
    node.scale = affine_of({-x, -y, -z, w}) * matrix;
  }
  return node;
}

// Returns, for each of the file's nodes, its place in `model.nodes` or -1.
std::vector<int> read_rig(const tinygltf::Model& file, GltfModel& model) {
  if (file.skins.empty() || file.skins[0].joints.empty())
    throw InputError("it has no skin, so no joints; export it with its mesh and armature");
  const std::vector<int>& joints = file.skins[0].joints;
  if (joints.size() > kMaxJoints)
    throw InputError("more joints than the limit of " + with_commas(kMaxJoints));
  std::vector<int> parents(file.nodes.size(), -1);
  for (std::size_t node = 0; node < parents.size(); ++node) {
    for (const int child : file.nodes[node].children) {
      if (item_of(parents, child, "node") >= 0)
        throw InputError(fmt::format("node {} has two parents", child));
      parents[child] = static_cast<int>(node);
    }
  }
  std::vector<int> places(parents.size(), -1);
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    require_index(joints[joint], places.size(), "node");
    std::vector<int> unread;
    for (int node = joints[joint]; node >= 0 && places[node] < 0; node = parents[node]) {
      if (unread.size() == kMaxDepth)
        throw InputError(fmt::format("node {} is in a cycle, or deeper than the limit of {}",
                                     joints[joint], kMaxDepth));
      unread.push_back(node);
    }
    for (; !unread.empty(); unread.pop_back()) {
      const int node = unread.back();
      places[node] = static_cast<int>(model.nodes.size());
      model.nodes.push_back(node_of(file.nodes[node], node));
      if (parents[node] >= 0) model.nodes.back().parent = places[parents[node]];
    }
    int& place_in_skin = model.nodes[places[joints[joint]]].joint;
    if (place_in_skin >= 0)
      throw InputError(fmt::format("the skin lists node {} twice", joints[joint]));
    place_in_skin = static_cast<int>(joint);
  }
  return places;
}

// The place of `name` among three, or 3.
int place_among(const std::array<std::string_view, 3>& names, std::string_view name) {
  return static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin());
}

void read_channels(const tinygltf::Animation& given, const std::vector<int>& places,
                   Accessors& accessors, GltfAnimation& animation) {
  animation.first_time = kMaxCoordinate;
  animation.last_time = -kMaxCoordinate;
  for (const tinygltf::AnimationChannel& each : given.channels) {
    if (each.target_node < 0) continue;  // an extension's
    const tinygltf::AnimationSampler& sampler = item_of(given.samplers, each.sampler, "sampler");
    GltfChannel channel{item_of(places, each.target_node, "node")};
    channel.times = accessors.numbers(sampler.input, 1);
    if (!std::is_sorted(channel.times->begin(), channel.times->end()))
      throw InputError(fmt::format("the times in accessor {} are out of order", sampler.input));
    animation.first_time = std::min<double>(animation.first_time, channel.times->front());
    animation.last_time = std::max<double>(animation.last_time, channel.times->back());

    const int path = place_among({"translation", "rotation", "scale"}, each.target_path);
    if (channel.node < 0 || path == 3) continue;
    const int interpolation = place_among({"STEP", "LINEAR", "CUBICSPLINE"}, sampler.interpolation);
    if (interpolation == 3)
      throw InputError("unknown interpolation " + in_quotes(sampler.interpolation));
    channel.path = static_cast<GltfChannel::Path>(path);
    channel.interpolation = static_cast<GltfChannel::Interpolation>(interpolation);
    const std::size_t width = channel.path == GltfChannel::Path::rotation ? 4 : 3;
    const std::size_t per_key = channel.interpolation == GltfChannel::Interpolation::cubic ? 3 : 1;
    channel.values = accessors.numbers(sampler.output, width);
    if (channel.values->size() != channel.times->size() * per_key * width) {
      throw InputError(fmt::format("sampler {} has {} for {}", each.sampler,
                                   counted(channel.values->size() / width, "value"),
                                   counted(channel.times->size(), "time")));
    }
    animation.channels.push_back(std::move(channel));
  }
}

void read_animations(const tinygltf::Model& file, const std::vector<int>& places,
                     GltfModel& model) {
  Accessors accessors(file);
  int index = 0;
  for (const tinygltf::Animation& given : file.animations) {
    GltfAnimation animation{given.name.empty() ? fmt::format("#{}", index) : given.name, index};
    ++index;
    try {
      read_channels(given, places, accessors, animation);
    } catch (const InputError& error) {
      throw InputError(fmt::format("animation {}: {}", in_quotes(animation.name), error.what()));
    }
    if (std::any_of(animation.channels.begin(), animation.channels.end(),
                    [&](const GltfChannel& each) { return model.nodes[each.node].joint >= 0; })) {
      model.animations.push_back(std::move(animation));
    }
  }
  if (model.animations.empty()) throw InputError("no animation moves a joint of its first skin");
}

}  // namespace

GltfModel parse_gltf(const std::string& path, std::string_view bytes) {
  GltfModel model{printable(path)};
  try {
    BufferFiles files{path};
    tinygltf::Model file;
    load(file, bytes, files);
    model.buffer_files = files.opened;
    model.skins = file.skins.size();
    read_animations(file, read_rig(file, model), model);
  } catch (const InputError& error) {
    throw InputError(model.name + ": " + error.what());
  }
  return model;
}

}  // namespace posewire::suite
