// The operations on records and deltas: a pose's, and those of any lanes.
#pragma once

#include "protocol/values.hpp"

namespace posewire::suite {
namespace op {

struct Encode {
  static constexpr About kAbout = {"encode", "record"};
  Widths widths;
  Pose pose;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    pose_fields(it.pose, field);
  }
  using Result = Written<Encode>;
};

struct Decode {
  static constexpr About kAbout = {"decode", "record"};
  Widths widths;
  Bytes bytes;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("bytes", it.bytes);
  }
  struct Result {
    Pose pose;
    Word bits = 0;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      pose_fields(it.pose, field);
      field("bits", it.bits);
    }
  };
};

struct DeltaEncode {
  static constexpr About kAbout = {"delta_encode", "delta"};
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
  static constexpr About kAbout = {"delta_decode", "delta"};
  Widths widths;
  Bytes baseline;
  Bytes delta;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("baseline", it.baseline);
    field("delta", it.delta);
  }
  using Result = Written<DeltaDecode>;  // the rebuilt record, and the bits read from the delta
};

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

}  // namespace op
}  // namespace posewire::suite
