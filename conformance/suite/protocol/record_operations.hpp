// The operations on records and deltas: a pose's, and those of any lanes.
#pragma once

#include "protocol/values.hpp"

namespace posewire::suite {
namespace op {

struct Encode {
  static constexpr About kAbout = {"encode", "record", Role::encoder};
  Widths widths;
  Pose pose;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    pose_fields(it.pose, field);
  }
  using Result = Written<Encode>;
};

struct Decode {
  static constexpr About kAbout = {"decode", "record", Role::decoder};
  Widths widths;
  Bytes bytes;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("bytes", it.bytes);
  }
  struct Result {
    Pose pose;
    Word bits = 0;
    std::optional<Rotations> rotations;
    bool operator==(const Result&) const = default;
    void choose_form(auto has) {
      if (!has("packed") && has("rotations")) rotations.emplace();
    }
    static void fields(auto& it, auto field) {
      given_pose_fields(it, field);
      field("bits", it.bits);
    }
  };
};

struct DeltaEncode {
  static constexpr About kAbout = {"delta_encode", "delta", Role::encoder};
  Widths widths;
  Bytes baseline;
  Bytes current;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("baseline", it.baseline);
    field("current", it.current);
  }
  using Result = Written<DeltaEncode>;
};

struct DeltaDecode {
  static constexpr About kAbout = {"delta_decode", "delta", Role::decoder};
  Widths widths;
  Bytes baseline;
  Bytes delta;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("baseline", it.baseline);
    field("delta", it.delta);
  }
  using Result = Rebuilt<DeltaDecode>;
};

struct LanesEncode {
  static constexpr About kAbout = {"lanes_encode", "lanes", Role::encoder};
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
  static constexpr About kAbout = {"lanes_decode", "lanes", Role::decoder};
  Lanes lanes;
  Bytes baseline;
  Bytes delta;
  static void fields(auto& it, auto field) {
    field("lanes", it.lanes);
    field("baseline", it.baseline);
    field("delta", it.delta);
  }
  using Result = Rebuilt<LanesDecode>;
};

}  // namespace op
}  // namespace posewire::suite
