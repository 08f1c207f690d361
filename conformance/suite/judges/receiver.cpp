// The one judge of receivers. A receiver of poses is blamed under RCV, and one of mixed snapshots
// under MIX.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "judges/chapters.hpp"
#include "judges/layout.hpp"
#include "judges/receiver_blame.hpp"
#include "protocol/reference_codec.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// What a step lists, by entity and wire index. A pose is given as its record at full width.
using Held = std::multimap<RecordKey, Bytes>;

class ReceiverJudge {
 public:
  ReceiverJudge(Request request, TypeLanes types, std::optional<Replicator> poses_alone,
                Judgement& judgement)
      : request_(std::move(request)),
        blame_(std::move(types)),
        poses_alone_(poses_alone),
        judgement_(judgement) {}

  template <class T>
  void judge(const Answered<T>& answered) {
    const auto& [request, expected, got] = answered;
    if (!got.ok()) {
      return judgement_.fail(
          "PRO-1",
          {describe(request_), {"it refused the request; a refused snapshot is a step's outcome"}});
    }
    for (std::size_t i = 0; i < expected->steps.size() && i < got->steps.size(); ++i) {
      const auto& right = expected->steps[i];
      const auto& wrong = got->steps[i];
      const bool agrees = wrong == right;
      follow(request.snapshots[i], right.outcome, !agrees);
      if (agrees) continue;

      Message message{fmt::format("{}, snapshot {} (tick {})", describe(request_), i + 1,
                                  bits_at(request.snapshots[i], 0, kTickBits))};
      const Clause clause =
          compare(right.outcome, wrong.outcome, held_in(right), held_in(wrong), message);
      T so_far = request;
      so_far.snapshots.resize(i + 1);
      return blame(clause, message, so_far);
    }
    if (got->steps.size() != expected->steps.size())
      judgement_.fail("PRO-1",
                      message_for_miscount(request_, expected->steps.size(), got->steps.size()));
  }

 private:
  Rule rule_of(const Clause& clause) const {
    return poses_alone_ ? clause.rule : mixed_rule(clause);
  }

  void follow(const Bytes& snapshot, StepOutcome outcome, bool remarks_wanted) {
    blame_.next(snapshot, outcome, remarks_wanted);
    for (const auto& [rule, clause] : blame_.clauses()) judgement_.cover(rule_of(clause));
    judgement_.cover_if(outcome == StepOutcome::applied, rule_of({"RCV-1"}));
    judgement_.cover_if(blame_.carries_any() && outcome == StepOutcome::applied,
                        rule_of({"RCV-5"}));
    // Any delta asks for the history of its own type.
    const bool has_delta =
        blame_.clauses().contains("RCV-6") || blame_.clauses().contains("RCV-11");
    judgement_.cover_if(!poses_alone_ && has_delta, "MIX-3");
  }

  void blame(const Clause& clause, Message message, const Request& so_far) {
    const Rule rule = rule_of(clause);
    if (!clause.remark.empty()) message.lines.push_back(clause.remark);
    if (rule == Rule("MIX-7"))
      message.lines.push_back(
          fmt::format("that is {}: {}", clause.rule.id(), clause.rule.sentence()));
    judgement_.add({rule, std::move(message), so_far});
  }

  static Bytes as_listed(const Pose& pose) {
    return record_bytes(Table(), to_record(Table(), pose));
  }
  Bytes as_listed(Word wire_index, const Values& values) const {
    if (!poses_alone_) return values_bytes(blame_.types()[wire_index], values);
    return as_listed(to_pose(poses_alone_->table, record_of(values)));
  }
  Held held_in(const ReceiveStep& step) const {
    Held held;
    for (const EntityPose& each : step.poses)
      held.emplace(RecordKey(each.entity, poses_alone_.value().wire_index), as_listed(each.pose));
    return held;
  }
  static Held held_in(const MixedStep& step) {
    Held held;
    for (const HeldRecord& each : step.records) held.emplace(each.key(), each.bytes);
    return held;
  }

  // The first that differs, taking those that the snapshot carries before the others. A record that
  // was never sent comes first of all, since it shows that the snapshot was misread.
  std::optional<RecordKey> telling_key(const Held& right, const Held& wrong) const {
    for (const auto& [key, bytes] : wrong) {
      if (!right.contains(key)) return key;
    }
    std::optional<RecordKey> first;
    for (const auto& [key, bytes] : right) {
      const auto found = wrong.find(key);
      if (found != wrong.end() && found->second == bytes) continue;
      if (blame_.carries(key)) return key;
      if (!first) first = key;
    }
    return first;
  }

  Clause compare(StepOutcome expected, StepOutcome got, const Held& right, const Held& wrong,
                 Message& message) {
    if (expected != got) {
      message.lines.push_back(difference("outcome", name_of(expected), name_of(got)));
      return blame_.of_outcome(expected, got);
    }
    const Clause clause = compare_held(right, wrong, message);
    return expected == StepOutcome::stale ? blame_.of_outcome(expected, got) : clause;
  }

  Clause compare_held(const Held& right, const Held& wrong, Message& message) {
    const std::optional<RecordKey> key = telling_key(right, wrong);
    if (right.size() != wrong.size())
      message.lines.push_back(difference("records held", right.size(), wrong.size()));
    if (!key && right.size() != wrong.size()) return {"RCV-5", "a record is listed twice"};
    if (!key) return {"RCV-1", "the poses are not listed by ascending entity"};
    message.where += fmt::format(", entity {}", key->first);
    if (!poses_alone_) message.where += fmt::format(", wire index {}", key->second);
    if (!right.contains(*key) || !wrong.contains(*key)) {
      const bool lacks = right.contains(*key);
      message.lines.push_back(difference("record", lacks ? "one" : "none", lacks ? "none" : "one"));
      return lacks ? blame_.of_missing_record(*key) : blame_.of_extra_record(*key);
    }
    const Bytes& found = wrong.find(*key)->second;
    compare_listed(key->second, right.find(*key)->second, found, message);
    return blame_.of_wrong_record(
        *key, [&](const Values& values) { return as_listed(key->second, values) == found; });
  }

  void compare_listed(Word wire_index, const Bytes& expected, const Bytes& got,
                      Message& message) const {
    if (poses_alone_)
      return compare_records(message, Table(), *parse_record(Table(), expected),
                             *parse_record(Table(), got));
    const Values right = *parse_values(blame_.types()[wire_index], expected);
    const Result<Values> wrong = parse_values(blame_.types()[wire_index], got);
    if (!wrong || *wrong == right) return message.lines.push_back(first_difference(expected, got));
    const auto [at, found] = std::mismatch(right.begin(), right.end(), wrong->begin());
    message.lines.push_back(difference(fmt::format("lane {}", at - right.begin()), *at, *found));
  }

  Request request_;
  ReceiverBlame blame_;
  std::optional<Replicator> poses_alone_;
  Judgement& judgement_;
};

}  // namespace

void judge_answer(const Answered<op::Receive>& answered, Judgement& judgement) {
  const op::Receive& request = answered.request;
  const Replicator poses = replicator_of(request.widths, request.names);
  ReceiverJudge(op::Receive{request.widths}, poses_alone(poses), poses, judgement).judge(answered);
}

void judge_answer(const Answered<op::MixedReceive>& answered, Judgement& judgement) {
  const std::vector<MixedType>& types = answered.request.types;
  ReceiverJudge(op::MixedReceive{types}, lanes_by_index(types), std::nullopt, judgement)
      .judge(answered);
}

}  // namespace posewire::suite
