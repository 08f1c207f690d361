// The operations on rotations: packing, narrowing, and taking them from a rig.
#pragma once

#include "protocol/values.hpp"

namespace posewire::suite {
namespace op {

struct Pack {
  static constexpr About kAbout = {"pack", "rotation", Role::encoder};
  std::vector<QuaternionBits> quaternions;
  std::size_t items() const { return quaternions.size(); }
  static void fields(auto& it, auto field) { field("quaternions", it.quaternions); }
  struct Result {
    std::vector<Word> packed;
    std::size_t items() const { return packed.size(); }
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("packed", it.packed); }
  };
};

struct Unpack {
  static constexpr About kAbout = {"unpack", "rotation", Role::decoder};
  std::vector<Word> packed;
  std::size_t items() const { return packed.size(); }
  static void fields(auto& it, auto field) { field("packed", it.packed); }
  struct Result {
    std::vector<QuaternionBits> quaternions;
    std::size_t items() const { return quaternions.size(); }
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("quaternions", it.quaternions); }
  };
};

struct Narrow {
  static constexpr About kAbout = {"narrow", "narrowing", Role::encoder};
  Width width;
  std::vector<Word> packed;
  std::size_t items() const { return packed.size(); }
  static void fields(auto& it, auto field) {
    field("width", it.width);
    field("packed", it.packed);
  }
  struct Result {
    std::vector<Word> narrowed;
    std::size_t items() const { return narrowed.size(); }
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("narrowed", it.narrowed); }
  };
};

struct Widen {
  static constexpr About kAbout = {"widen", "narrowing", Role::decoder};
  Width width;
  std::vector<Word> narrowed;
  std::size_t items() const { return narrowed.size(); }
  static void fields(auto& it, auto field) {
    field("width", it.width);
    field("narrowed", it.narrowed);
  }
  struct Result {
    std::vector<Word> packed;
    std::size_t items() const { return packed.size(); }
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("packed", it.packed); }
  };
};

struct Capture {
  static constexpr About kAbout = {"capture", "selection", Role::encoder};
  std::vector<QuaternionBits> rig;
  std::vector<int> selection;
  static void fields(auto& it, auto field) {
    field("rig", it.rig);
    field("selection", it.selection);
  }
  struct Result {
    Pose pose;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { pose_fields(it.pose, field); }
  };
};

struct Apply {
  static constexpr About kAbout = {"apply", "selection", Role::decoder};
  std::vector<QuaternionBits> rig;
  std::vector<int> selection;
  Pose pose;
  std::size_t items() const { return rig.size(); }
  static void fields(auto& it, auto field) {
    field("rig", it.rig);
    field("selection", it.selection);
    pose_fields(it.pose, field);
  }
  struct Result {
    std::vector<QuaternionBits> rig;
    bool mismatch = false;
    std::size_t items() const { return rig.size(); }
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("rig", it.rig);
      field("mismatch", it.mismatch);
    }
  };
};

}  // namespace op
}  // namespace posewire::suite
