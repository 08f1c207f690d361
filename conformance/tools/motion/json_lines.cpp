// docs/motion.md describes the format.
#include <fmt/format.h>

#include <cmath>

#include "motion/clip.hpp"
#include "support/json_reader.hpp"

namespace posewire::suite {
namespace {

// In any letter case: .NET writes "X" and "Rotations". `key` is in lower case.
std::optional<JsonValue> member_of(const JsonValue& object, std::string_view key) {
  if (const std::optional<JsonValue> exact = object.find(key)) return exact;
  for (const auto& [name, value] : object.members()) {
    if (lower(name) == key && !value.is_null()) return value;
  }
  return std::nullopt;
}

template <std::size_t Count>
std::array<double, Count> numbers_in(const JsonValue& json) {
  constexpr std::array<std::string_view, 4> kNames = {"x", "y", "z", "w"};
  std::vector<JsonValue> items;
  for (std::size_t i = 0; json.is_object() && i < Count; ++i) {
    const std::optional<JsonValue> item = member_of(json, kNames[i]);
    if (!item) throw InputError(fmt::format("`{}` is missing", kNames[i]));
    items.push_back(*item);
  }
  if (json.is_array()) items = json.items();
  if (items.size() != Count) json.reject(Count == 4 ? "[x, y, z, w]" : "[x, y, z]");
  std::array<double, Count> numbers{};
  for (std::size_t i = 0; i < Count; ++i) {
    numbers[i] = items[i].real();
    if (std::abs(numbers[i]) > kMaxCoordinate) items[i].reject("within the limit of 1e12");
  }
  return numbers;
}

Rotation quaternion_in(const JsonValue& json) {
  const Rotation rotation = numbers_in<4>(json);
  if (std::abs(std::sqrt(dot(rotation, rotation)) - 1) > 0.5)
    json.reject("a quaternion of about unit length, in numbers and not bit patterns");
  return normalised(rotation);
}

std::optional<JsonValue> rotations_in(const JsonValue& line) {
  if (!line.is_object()) return line;
  for (const std::string_view key : {"rotations", "quaternions", "rig"}) {
    if (const std::optional<JsonValue> found = member_of(line, key)) return found;
  }
  return std::nullopt;
}

class JsonLines : public Clip {
 public:
  JsonLines(TextFile file, const std::string& first_line) : file_(std::move(file)) {
    with_place([&] {
      const JsonValue first = parser_.parse(first_line);
      if (first.is_object()) read_header(first);
      if (rotations_in(first)) read_frame(first, first_frame_.emplace());
    });
    if (!first_frame_ && !read_line(first_frame_.emplace()))
      file_.fail("there is no frame: a line with `rotations`");
    for (std::size_t joint = 0; !has_rest_ && joint < skeleton_.joints.size(); ++joint)
      skeleton_.joints[joint].rest = first_frame_->rotations[joint];
    make_names_distinct(skeleton_);
  }

  const Skeleton& skeleton() const override { return skeleton_; }
  std::optional<double> rate() const override { return rate_; }

  bool next(Frame& frame) override {
    if (!first_frame_) return read_line(frame);
    frame = std::move(*first_frame_);
    first_frame_.reset();
    return true;
  }

 private:
  template <class Read>
  void with_place(Read read) {
    try {
      read();
    } catch (const InputError& error) {
      file_.fail(error.what());
    }
  }

  // Whichever list comes first sets the number of joints.
  std::vector<JsonValue> one_for_each_joint(const JsonValue& list) {
    std::vector<JsonValue> items = list.items();
    if (items.empty() || items.size() > kMaxJoints)
      list.reject(
          fmt::format("a list of 1 to {} joints, which is the limit", with_commas(kMaxJoints)));
    for (bool unset = skeleton_.joints.empty(); unset && skeleton_.joints.size() < items.size();) {
      skeleton_.parents_first.push_back(static_cast<int>(skeleton_.joints.size()));
      skeleton_.joints.push_back({std::to_string(skeleton_.joints.size())});
    }
    if (items.size() != skeleton_.joints.size()) {
      throw InputError(fmt::format("this list has {}, but the clip has {}",
                                   counted(items.size(), "item"),
                                   counted(skeleton_.joints.size(), "joint")));
    }
    return items;
  }

  template <class Read>
  bool read_list(const JsonValue& header, std::string_view key, Read read) {
    const std::optional<JsonValue> list = member_of(header, key);
    if (!list) return false;
    const std::vector<JsonValue> items = one_for_each_joint(*list);
    for (std::size_t i = 0; i < items.size(); ++i)
      read(items[i], skeleton_.joints[i], static_cast<int>(i));
    return true;
  }

  void read_header(const JsonValue& header) {
    if (const std::optional<JsonValue> rate = member_of(header, "rate")) {
      rate_ = rate->real();
      if (*rate_ < kMinRate || *rate_ > kMaxRate) rate->reject("from 0.001 to 100000");
    }
    if (const std::optional<JsonValue> unit = member_of(header, "unit")) {
      skeleton_.unit = unit->real();
      if (*skeleton_.unit < 1e-9 || *skeleton_.unit > 1e9) unit->reject("a number of metres");
    }
    read_list(header, "joints",
              [](const JsonValue& item, Joint& joint, int /*index*/) { joint.name = item.text(); });
    const bool has_parents =
        read_list(header, "parents", [](const JsonValue& item, Joint& joint, int index) {
          joint.parent = static_cast<int>(item.integer(-1, index - 1));
        });
    skeleton_.has_offsets = read_list(header, "offsets",
                                      [](const JsonValue& item, Joint& joint, int /*index*/) {
                                        const std::array<double, 3> offset = numbers_in<3>(item);
                                        joint.offset = {offset[0], offset[1], offset[2]};
                                      }) &&
                            has_parents;
    read_list(header, "ends", [](const JsonValue& item, Joint& joint, int /*index*/) {
      if (item.is_null()) return;
      const std::array<double, 3> end = numbers_in<3>(item);
      joint.end_site = {end[0], end[1], end[2]};
    });
    has_rest_ = read_list(header, "rest", [](const JsonValue& item, Joint& joint, int /*index*/) {
      joint.rest = quaternion_in(item);
    });
  }

  bool read_line(Frame& frame) {
    const std::optional<std::string_view> line = file_.next_line();
    if (line) with_place([&] { read_frame(parser_.parse(*line), frame); });
    return line.has_value();
  }

  void read_frame(const JsonValue& line, Frame& frame) {
    if (++frames_ > kMaxFrames)
      throw InputError(fmt::format("more frames than the limit of {}", with_commas(kMaxFrames)));
    const std::optional<JsonValue> rotations = rotations_in(line);
    if (!rotations) throw InputError("`rotations` is missing");
    frame = {};
    for (const JsonValue& item : one_for_each_joint(*rotations))
      frame.rotations.push_back(quaternion_in(item));
    for (const Joint& joint : skeleton_.joints) frame.mounts.push_back(shift_by(joint.offset));
  }

  TextFile file_;
  JsonParser parser_;
  Skeleton skeleton_;
  bool has_rest_ = false;
  std::optional<double> rate_;
  std::optional<Frame> first_frame_;
  std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Clip> open_json_lines(TextFile file, const std::string& first_line) {
  return std::make_unique<JsonLines>(std::move(file), first_line);
}

}  // namespace posewire::suite
