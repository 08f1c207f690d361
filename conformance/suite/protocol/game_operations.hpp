// The operations of the parts lanes, transform and mixed, in the form of pose_operations.hpp.
#pragma once

#include "posewire/mixed.hpp"
#include "posewire/transform.hpp"
#include "protocol/pose_operations.hpp"

namespace posewire::suite {

// In JSON, 8 hex digits.
struct FloatBits {
  Word bits = 0;
  bool operator==(const FloatBits&) const = default;
};

struct TransformBits {
  std::array<FloatBits, 3> position{};
  std::array<FloatBits, 4> rotation{};
  std::uint8_t teleports = 0;
  bool operator==(const TransformBits&) const = default;
  static void fields(auto& it, auto field) {
    field("position", it.position);
    field("rotation", it.rotation);
    field("teleports", it.teleports);
  }

  static TransformBits of(const Transform& transform) {
    return {std::bit_cast<std::array<FloatBits, 3>>(transform.position),
            std::bit_cast<std::array<FloatBits, 4>>(transform.rotation), transform.teleports};
  }
  Transform floats() const {
    return {std::bit_cast<std::array<float, 3>>(position), std::bit_cast<Quaternion>(rotation),
            teleports};
  }
  QuaternionBits rotation_bits() const { return std::bit_cast<QuaternionBits>(rotation); }
};

struct MixedType {
  std::string name;
  Lanes lanes;
  static void fields(auto& it, auto field) {
    field("name", it.name);
    field("lanes", it.lanes);
  }
};

struct HeldRecord {
  Entity entity = 0;
  Word wire_index = 0;
  Bytes bytes;
  bool operator==(const HeldRecord&) const = default;
  static void fields(auto& it, auto field) {
    field("entity", it.entity);
    field("wire_index", it.wire_index);
    field("bytes", it.bytes);
  }
  MixedReceiver::Key key() const { return {entity, wire_index}; }
};

struct MixedStep {
  StepOutcome outcome = StepOutcome::applied;
  std::vector<HeldRecord> records;  // in any order
  bool operator==(const MixedStep& other) const {
    return outcome == other.outcome && (records == other.records || sorted() == other.sorted());
  }
  static void fields(auto& it, auto field) {
    field("outcome", it.outcome);
    if (it.outcome != StepOutcome::refused) field("records", it.records);
  }
  std::vector<HeldRecord> sorted() const;
};

namespace op {

struct LanesEncode {
  static constexpr About kAbout = {"lanes_encode", "lanes"};
  Lanes lanes;
  Bytes baseline;
  Bytes current;
  static void fields(auto& it, auto field) {
    field("lanes", it.lanes);
    field("baseline", it.baseline);
    field("current", it.current);
  }
  using Result = Written<LanesEncode>;
};

struct LanesDecode {
  static constexpr About kAbout = {"lanes_decode", "lanes"};
  Lanes lanes;
  Bytes baseline;
  Bytes delta;
  static void fields(auto& it, auto field) {
    field("lanes", it.lanes);
    field("baseline", it.baseline);
    field("delta", it.delta);
  }
  using Result = Written<LanesDecode>;  // the rebuilt record, and the bits read from the delta
};

// A mask, valid or not.
struct TransformType {
  static constexpr About kAbout = {"transform_type", "transform"};
  int axes = Axes::kAll;
  static void fields(auto& it, auto field) { field("axes", it.axes); }
  struct Result {
    std::string type_name;
    Word type_id = 0;
    int priority = 0;
    Lanes lanes;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("type_name", it.type_name);
      field("type_id", it.type_id);
      field("priority", it.priority);
      field("lanes", it.lanes);
    }
  };
};

struct TransformEncode {
  static constexpr About kAbout = {"transform_encode", "transform"};
  Axes axes;
  TransformBits transform;
  static void fields(auto& it, auto field) {
    field("axes", it.axes);
    TransformBits::fields(it.transform, field);
  }
  using Result = Written<TransformEncode>;
};

struct TransformDecode {
  static constexpr About kAbout = {"transform_decode", "transform"};
  Axes axes;
  Bytes bytes;
  std::optional<TransformBits> held;
  static void fields(auto& it, auto field) {
    field("axes", it.axes);
    field("bytes", it.bytes);
    field("held", it.held);
  }
  struct Result {
    TransformBits transform;
    Word bits = 0;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      TransformBits::fields(it.transform, field);
      field("bits", it.bits);
    }
  };
};

struct Type {
  static constexpr About kAbout = {"type", "mixed"};
  std::string name;
  static void fields(auto& it, auto field) { field("name", it.name); }
  struct Result {
    Word type_id = 0;
    int priority = 0;
    Lanes lanes;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("type_id", it.type_id);
      field("priority", it.priority);
      field("lanes", it.lanes);
    }
  };
};

struct MixedReceive {
  static constexpr About kAbout = {"mixed_receive", "mixed"};
  std::vector<MixedType> types;
  std::vector<Bytes> snapshots;
  static void fields(auto& it, auto field) {
    field("types", it.types);
    field("snapshots", it.snapshots);
  }
  struct Result {
    std::vector<MixedStep> steps;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("steps", it.steps); }
  };
};

}  // namespace op

// In wire order. There are fewer than `types` if two have the same id.
TypeLanes lanes_by_index(const std::vector<MixedType>& types);

}  // namespace posewire::suite
