// The operations on poses of spec/adapter-protocol.md: each is its request, with the type of its
// results inside. Where both have items(), a reply must have as many as its request.
#pragma once

#include "protocol/values.hpp"

namespace posewire::suite {

// A sender's budget, in bytes. The least has room for the longest entry.
inline constexpr int kDefaultBudget = 1200;
inline constexpr int kLeastBudget = 128;
inline constexpr int kMostBudget = 65'536;

}  // namespace posewire::suite

namespace posewire::suite::op {

struct About {
  std::string_view name;
  std::string_view part;
};

template <class Operation>
struct Written {
  Bytes bytes;
  Word bits = 0;
  bool operator==(const Written&) const = default;
  static void fields(auto& it, auto field) {
    field("bytes", it.bytes);
    field("bits", it.bits);
  }
};

// A table as it is spelt, valid or not.
struct Table {
  static constexpr About kAbout = {"table", "table"};
  Widths widths;
  std::optional<int> uniform;
  static void fields(auto& it, auto field) {
    field("uniform", it.uniform);
    if (!it.uniform) field("widths", it.widths);
  }
  struct Result {
    Widths widths;
    std::vector<int> lanes;
    std::string type_name;
    Word type_id = 0;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("widths", it.widths);
      field("lanes", it.lanes);
      field("type_name", it.type_name);
      field("type_id", it.type_id);
    }
  };
};

struct TypeId {
  static constexpr About kAbout = {"type_id", "identity"};
  std::string name;
  static void fields(auto& it, auto field) { field("name", it.name); }
  struct Result {
    Word type_id = 0;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("type_id", it.type_id); }
  };
};

struct Manifest {
  static constexpr About kAbout = {"manifest", "identity"};
  std::vector<TypeEntry> types;
  static void fields(auto& it, auto field) { field("types", it.types); }
  struct Result {
    Word hash = 0;
    std::vector<Word> type_ids;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("hash", it.hash);
      field("type_ids", it.type_ids);
    }
  };
};

struct Pack {
  static constexpr About kAbout = {"pack", "rotation"};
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
  static constexpr About kAbout = {"unpack", "rotation"};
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
  static constexpr About kAbout = {"narrow", "narrowing"};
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
  static constexpr About kAbout = {"widen", "narrowing"};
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

struct Capture {
  static constexpr About kAbout = {"capture", "selection"};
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
  static constexpr About kAbout = {"apply", "selection"};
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

struct Receive {
  static constexpr About kAbout = {"receive", "receiver"};
  Widths widths;
  std::vector<std::string> names;
  std::vector<Bytes> snapshots;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("names", it.names);
    field("snapshots", it.snapshots);
  }
  struct Result {
    std::vector<ReceiveStep> steps;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("steps", it.steps); }
  };
};

struct Send {
  static constexpr About kAbout = {"send", "sender"};
  Widths widths;
  std::vector<std::string> names;
  std::vector<SendStep> steps;
  std::optional<int> budget;
  std::size_t budget_bits() const { return std::size_t{8} * budget.value_or(kDefaultBudget); }
  std::size_t items() const { return steps.size(); }
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("names", it.names);
    field("budget", it.budget);
    field("steps", it.steps);
  }
  struct Result {
    std::vector<std::optional<Bytes>> snapshots;
    std::size_t items() const { return snapshots.size(); }
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("snapshots", it.snapshots); }
  };
};

}  // namespace posewire::suite::op
