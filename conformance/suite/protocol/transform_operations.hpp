// The operations on transforms.
#pragma once

#include "posewire/transform.hpp"
#include "protocol/values.hpp"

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

namespace op {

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
  static constexpr About kAbout = {"transform_encode", "transform", Role::encoder};
  Axes axes;
  TransformBits transform;
  static void fields(auto& it, auto field) {
    field("axes", it.axes);
    TransformBits::fields(it.transform, field);
  }
  using Result = Written<TransformEncode>;
};

struct TransformDecode {
  static constexpr About kAbout = {"transform_decode", "transform", Role::decoder};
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

}  // namespace op
}  // namespace posewire::suite
