#include "vectors/tolerance.hpp"

#include <algorithm>
#include <cmath>

#include "judges/rotation.hpp"
#include "judges/transform.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

bool passes_at_wire(const QuaternionBits& input, Word word) {
  const std::optional<Rule> fault = packing_fault(input, pack(to_floats(input)), word);
  return !fault || fault->level() == Level::exact;
}

// The judge decides among the neighbours of the word for each selector.
std::optional<std::vector<Word>> tolerated_words(const QuaternionBits& input,
                                                 Tolerance& tolerance) {
  const Word right = pack(to_floats(input));
  if (passes_at_wire(input, right ^ 0x400)) {
    tolerance.unbounded = true;
    return std::nullopt;
  }
  const Quaternion unit = normalise(to_floats(input));
  std::vector<Word> words;
  for (Word selector = 0; selector < 4; ++selector) {
    if (std::abs(unit[selector]) < std::abs(unit[right & 3]) - 1e-5F) continue;
    for (int nudges = 0; nudges < 27; ++nudges) {
      Fields fields{selector};
      for (Word i = 0, kept = 0, left = nudges; i < 4; ++i) {
        if (i == selector) continue;
        const Word level =
            Scale{kRange, kTopLevel}.quantise(unit[selector] < 0 ? -unit[i] : unit[i]);
        fields.levels[kept++] = (level + left % 3 - 1) & kTopLevel;
        left /= 3;
      }
      const Word word = join_fields(fields, 10);
      if (word != right && passes_at_wire(input, word)) words.push_back(word);
    }
  }
  return words;
}

double component_tolerance(Word word) { return unpack(word)[word & 3] < 0.25F ? 1e-3 : 1e-6; }

void fill(Tolerance& /*tolerance*/, const auto& /*request*/) {}

void fill(Tolerance& tolerance, const op::Pack& request) {
  for (const QuaternionBits& input : request.quaternions)
    tolerance.other_words.push_back(tolerated_words(input, tolerance));
}

void fill(Tolerance& tolerance, const op::Unpack& request) {
  for (const Word word : request.packed) tolerance.quaternions.push_back(component_tolerance(word));
}

void fill(Tolerance& tolerance, const op::Capture& request) {
  tolerance.other_words.resize(kSlots, std::vector<Word>());
  for (std::size_t slot = 0; slot < std::min<std::size_t>(request.selection.size(), kSlots);
       ++slot) {
    const auto joint = static_cast<std::size_t>(request.selection[slot]);
    tolerance.other_words[slot] = tolerated_words(
        joint < request.rig.size() ? request.rig[joint] : to_bits(kIdentity), tolerance);
  }
}

void fill(Tolerance& tolerance, const op::Apply& request) {
  tolerance.quaternions.resize(request.rig.size());
  const auto slots = std::min<std::size_t>({request.selection.size(), request.pose.count, kSlots});
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const auto joint = static_cast<std::size_t>(request.selection[slot]);
    if (joint < request.rig.size())
      tolerance.quaternions[joint] = component_tolerance(request.pose.packed[slot]);
  }
}

void fill(Tolerance& tolerance, const op::TransformEncode& request) {
  const Transform transform = request.transform.floats();
  std::vector<Values> records = {to_values(request.axes, transform)};
  std::size_t lane = 0;
  const auto add_with = [&](std::size_t earlier, const Values& instead) {
    for (std::size_t i = 0; i < earlier; ++i) {
      records.push_back(records[i]);
      std::ranges::copy(instead, &records.back()[lane]);
    }
  };
  for (int axis = 0; axis < 3; lane += request.axes.has_position(axis++) ? 1 : 0) {
    if (!request.axes.has_position(axis)) continue;
    tolerance.unbounded = tolerance.unbounded || std::isnan(transform.position[axis]);
    for (const Word level : {records[0][lane] - 1, records[0][lane] + 1}) {
      if (is_tolerable_level(transform.position[axis], level)) add_with(records.size(), {level});
    }
  }
  if (request.axes.has_rotation()) {
    const std::size_t earlier = records.size();
    for (const Word word : tolerated_words(request.transform.rotation_bits(), tolerance)
                               .value_or(std::vector<Word>())) {
      const auto [selector, levels] = split_fields(word, 10);
      add_with(earlier, {selector, levels[0], levels[1], levels[2]});
    }
  }
  std::vector<Bytes>& others = tolerance.other_bytes.emplace();
  for (std::size_t i = 1; i < records.size(); ++i)
    others.push_back(values_bytes(transform_lanes(request.axes), records[i]));
}

void fill(Tolerance& tolerance, const op::TransformDecode& request) {
  BitReader reader(request.bytes);
  for (int axis = 0; axis < 3; ++axis) {
    const bool sent = request.axes.has_position(axis) && reader.read(16, "level");
    tolerance.position.push_back(sent ? kPositionTolerance : 0);
  }
  tolerance.quaternions = {
      request.axes.has_rotation() ? component_tolerance(*reader.read(32, "word")) : 0};
}

// That of its highest rule, but no lower than what all of its reply needs. A case that aims at the
// last bits of a float still holds at `wire`, within its tolerance.
Level level_of(const VectorCase& vector, const Tolerance& tolerance) {
  const bool holds_in_any_format = vector.request.op() == Op("table") && !vector.reply.ok();
  Level level = holds_in_any_format ? Level::behaviour : Level::wire;
  for (const Rule rule : vector.rules) level = std::max(level, rule.level());
  if (tolerance.unbounded) return Level::exact;
  const bool is_a_digest = vector.request.op() == Op("sweep");
  return level == Level::exact && !is_a_digest ? Level::wire : level;
}

}  // namespace

Tolerance tolerance_of(const VectorCase& vector) {
  Tolerance tolerance;
  if (vector.reply.ok()) vector.request.visit([&](const auto& asked) { fill(tolerance, asked); });
  return tolerance;
}

void write_level_and_tolerance(JsonWriter& json, const VectorCase& vector) {
  const Tolerance tolerance = tolerance_of(vector);
  const Level level = level_of(vector, tolerance);
  json.member("level", name_of(level));
  if (level != Level::wire && tolerance.other_words.empty()) return;
  if (!tolerance.other_words.empty()) {
    json.key("tolerance").begin_object().key("packed").begin_array();
    for (const auto& words : tolerance.other_words) words ? json.array(*words) : json.raw("null");
    json.end_array().end_object();
  } else if (tolerance.other_bytes) {
    json.key("tolerance").begin_object().key("bytes").begin_array();
    for (const Bytes& bytes : *tolerance.other_bytes) json.hex(bytes);
    json.end_array().end_object();
  } else if (!tolerance.position.empty()) {
    json.key("tolerance").begin_object().key("position").array(tolerance.position);
    json.member("rotation", tolerance.quaternions[0]).end_object();
  } else if (!tolerance.quaternions.empty()) {
    json.key("tolerance").begin_object();
    json.key(vector.request.op() == Op("apply") ? "rig" : "quaternions");
    json.array(tolerance.quaternions).end_object();
  }
}

}  // namespace posewire::suite
