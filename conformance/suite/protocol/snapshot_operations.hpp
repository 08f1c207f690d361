// The operations that drive one end of a connection through a script.
#pragma once

#include "protocol/transform_operations.hpp"

namespace posewire::suite {

// A sender's budget, in bytes. The least has room for the longest entry.
inline constexpr int kDefaultBudget = 1200;
inline constexpr int kLeastBudget = 128;
inline constexpr int kMostBudget = 65'536;

using RecordKey = MixedReceiver::Key;

enum class StepOutcome { applied, stale, refused };
constexpr auto names_of(StepOutcome /*any*/) {
  return std::to_array<std::string_view>({"applied", "stale", "refused"});
}

struct EntityPose {
  Entity entity = 0;
  Pose pose;
  bool operator==(const EntityPose&) const = default;
  static void fields(auto& it, auto field) {
    field("entity", it.entity);
    pose_fields(it.pose, field);
  }
};

struct SendStep {
  Tick tick = 0;
  std::vector<Tick> acks;
  std::vector<EntityPose> poses;
  static void fields(auto& it, auto field) {
    field("tick", it.tick);
    field("acks", it.acks);
    field("poses", it.poses);
  }
};

struct HeldPose {
  Entity entity = 0;
  Pose pose;
  std::optional<Rotations> rotations;
  bool operator==(const HeldPose&) const = default;
  void choose_form(auto has) {
    if (!has("packed") && has("rotations")) rotations.emplace();
  }
  static void fields(auto& it, auto field) {
    field("entity", it.entity);
    given_pose_fields(it, field);
  }
};

struct ReceiveStep {
  StepOutcome outcome = StepOutcome::applied;
  std::vector<HeldPose> poses;
  bool operator==(const ReceiveStep&) const = default;
  static void fields(auto& it, auto field) {
    field("outcome", it.outcome);
    if (it.outcome != StepOutcome::refused) field("poses", it.poses);
  }
};

struct MixedType {
  std::string name;
  Lanes lanes;
  static void fields(auto& it, auto field) {
    field("name", it.name);
    field("lanes", it.lanes);
  }
};

// It is given in one of four forms. If several are set, the last of them here counts.
struct HeldRecord {
  Entity entity = 0;
  Word wire_index = 0;
  Bytes bytes;
  std::optional<Values> values;
  std::optional<TransformBits> transform;
  std::optional<Rotations> rotations;
  std::uint8_t count = 0;  // goes with the rotations
  bool operator==(const HeldRecord&) const = default;
  void choose_form(auto has) {
    if (has("bytes")) return;
    if (has("values")) return void(values.emplace());
    if (has("rotations")) return void(rotations.emplace());
    if (has("position")) transform.emplace();
  }
  static void fields(auto& it, auto field) {
    field("entity", it.entity);
    field("wire_index", it.wire_index);
    if (it.rotations) {
      field("count", it.count);
      field("rotations", *it.rotations);
    } else if (it.transform) {
      TransformBits::fields(*it.transform, field);
    } else {
      it.values ? field("values", *it.values) : field("bytes", it.bytes);
    }
  }
  RecordKey key() const { return {entity, wire_index}; }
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

struct Receive {
  static constexpr About kAbout = {"receive", "receiver", Role::decoder};
  Widths widths;
  std::vector<std::string> names;
  std::vector<Bytes> snapshots;
  std::optional<bool> feed_on;  // after a refused snapshot
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    field("names", it.names);
    field("snapshots", it.snapshots);
    field("feed_on", it.feed_on);
  }
  struct Result {
    std::vector<ReceiveStep> steps;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("steps", it.steps); }
  };
};

struct MixedReceive {
  static constexpr About kAbout = {"mixed_receive", "mixed", Role::decoder};
  std::vector<MixedType> types;
  std::vector<Bytes> snapshots;
  std::optional<bool> feed_on;  // after a refused snapshot
  static void fields(auto& it, auto field) {
    field("types", it.types);
    field("snapshots", it.snapshots);
    field("feed_on", it.feed_on);
  }
  struct Result {
    std::vector<MixedStep> steps;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("steps", it.steps); }
  };
};

struct Send {
  static constexpr About kAbout = {"send", "sender", Role::encoder};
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

}  // namespace op

// The same script for a receiver of mixed snapshots, in which the other types' lanes are unknown.
op::MixedReceive as_mixed(const op::Receive& request);
// Each type's wire index, in the order of `types`.
std::vector<Word> wire_indices(const std::vector<MixedType>& types);
// In wire order. There are fewer than `types` if two have the same id.
TypeLanes lanes_by_index(const std::vector<MixedType>& types);

}  // namespace posewire::suite
