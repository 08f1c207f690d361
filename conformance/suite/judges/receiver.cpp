// The reference says what a receiver must answer. This file works out which clause each snapshot
// leans on, so that a wrong step is blamed on the right rule.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "judges/chapters.hpp"
#include "judges/layout.hpp"
#include "protocol/reference_codec.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// The rules that a snapshot exercises, each with a remark for the report.
using Clauses = std::map<Rule, std::string>;

class ClauseFinder {
 public:
  explicit ClauseFinder(const Replicator& replicator) : replicator_(replicator) {}

  Clauses next(const Bytes& bytes, StepOutcome outcome) {
    clauses_.clear();
    const Tick tick = bits_at(bytes, 0, kTickBits);
    clauses_["RCV-2"] = "no snapshot has been applied yet";
    if (last_applied_ && bytes.size() >= 4) {
      const std::string remark = fmt::format("the last tick applied was {}", *last_applied_);
      const Word gap = tick - *last_applied_;
      const bool far = std::min(gap, 0 - gap) > 0x7FFF;
      if (far || is_after(tick, *last_applied_) != (tick > *last_applied_))
        clauses_["RCV-3"] = remark;
      clauses_["RCV-2"] = remark;
    }
    if (outcome == StepOutcome::stale) return clauses_;
    last_applied_ = tick;

    BitReader reader(bytes);
    const Result<Snapshot> snapshot = read_snapshot(reader, replicator_);
    if (!snapshot) {
      const std::string& rule = snapshot.error().rule;
      const bool own_rule = rule == "BIT-7" || rule == "RCV-10";
      clauses_[own_rule ? Rule::find(rule).value() : Rule("RCV-9")] = describe(snapshot.error());
      return clauses_;
    }
    note_spelling(bytes, reader.bits_read(), *snapshot);
    for (const Entity entity : snapshot->removals) {
      clauses_["RCV-4"] = fmt::format("it removes entity {}", entity);
      Arrivals& arrivals = arrivals_[entity];
      arrivals.removed_before = arrivals.captured.size();
    }
    for (const SnapshotRecord& record : snapshot->records) {
      if (!note_record(*snapshot, record)) break;
    }
    return clauses_;
  }

 private:
  struct Arrivals {
    std::vector<Tick> captured;  // every one, though the receiver forgets
    std::size_t removed_before = 0;
  };

  void note_spelling(const Bytes& bytes, std::size_t bits, const Snapshot& snapshot) {
    if (has_trailing_data(bytes, bits)) clauses_["BIT-3"] = "data follows its last field";
    BitWriter shortest;
    write_snapshot(shortest, replicator_, snapshot);
    if (shortest.bits_written() != bits) clauses_["BIT-6"] = "a varint is longer than it need be";
  }

  // False if its baseline is missing.
  bool note_record(const Snapshot& snapshot, const SnapshotRecord& record) {
    Arrivals& arrivals = arrivals_[record.entity];
    const Tick captured = capture_tick(snapshot, record);
    const bool held = arrivals.captured.size() > arrivals.removed_before;
    if (std::count(snapshot.removals.begin(), snapshot.removals.end(), record.entity) > 0) {
      clauses_["RCV-1"] =
          fmt::format("it removes entity {}, and then has a record for it", record.entity);
    }
    if (record.entity == 0) clauses_["RCV-5"] = "it has a record for entity 0";
    if (held && !is_after(captured, arrivals.captured.back())) {
      clauses_["RCV-5"] =
          fmt::format("entity {} gets a record that is no newer than its last", record.entity);
    }
    const auto* against = std::get_if<BaselineDelta>(&record.body);
    if (against != nullptr && !note_baseline(record.entity, captured - against->distance))
      return false;
    arrivals.captured.push_back(captured);
    return true;
  }

  bool note_baseline(Entity entity, Tick wanted) {
    const Arrivals& arrivals = arrivals_[entity];
    const std::string remark =
        fmt::format("entity {} wants the baseline of tick {}", entity, wanted);
    const std::size_t total = arrivals.captured.size();
    std::vector<std::size_t> depths;  // 1 is the newest record
    for (std::size_t depth = 1; depth <= std::min(total, 2 * kHistoryLength); ++depth) {
      if (arrivals.captured[total - depth] == wanted) depths.push_back(depth);
    }
    const std::size_t since_removal = total - arrivals.removed_before;
    const auto kept = std::count_if(depths.begin(), depths.end(), [&](std::size_t depth) {
      return depth <= std::min(since_removal, kHistoryLength);
    });
    if (kept == 0) {
      clauses_.clear();
      clauses_["RCV-11"] = remark + ", which is not in its history";
      if (depths.empty()) return false;
      if (depths[0] > since_removal) {
        clauses_["RCV-4"] = remark + ", from before it was removed";
      } else {
        clauses_["RCV-7"] = fmt::format("{}, {} records back", remark, depths[0]);
      }
      return false;
    }
    clauses_["RCV-6"] = remark;
    if (kept > 1) clauses_["RCV-8"] = fmt::format("{}, which arrived {} times", remark, kept);
    if (depths[0] > kHistoryLength / 2 || depths.back() > kHistoryLength) {
      clauses_["RCV-7"] = fmt::format("{}, {} records back", remark, depths[0]);
    }
    return true;
  }

  Replicator replicator_;
  std::optional<Tick> last_applied_;
  std::map<Entity, Arrivals> arrivals_;
  Clauses clauses_;
};

bool only_lacks_entities(const ReceiveStep& right, const ReceiveStep& wrong) {
  auto next = wrong.poses.begin();
  for (const EntityPose& held : right.poses)
    next += next != wrong.poses.end() && *next == held ? 1 : 0;
  return next == wrong.poses.end();
}

// Which rules could cause this kind of wrong step, most telling first. The last takes the blame if
// the snapshot leans on none of the others.
std::vector<Rule> candidates(const ReceiveStep& right, const ReceiveStep& wrong) {
  const StepOutcome expected = right.outcome;
  const StepOutcome got = wrong.outcome;
  if (expected == StepOutcome::stale || got == StepOutcome::stale)
    return {"RCV-3", "RCV-2", "RCV-9", "RCV-1"};
  if (expected == StepOutcome::refused)
    return {"BIT-7", "RCV-10", "RCV-9", "RCV-7", "RCV-4", "RCV-11", "RCV-1"};
  if (got == StepOutcome::refused)
    return {"BIT-6", "BIT-3", "RCV-7", "RCV-8", "RCV-6", "RCV-4", "RCV-5", "RCV-1"};
  if (only_lacks_entities(right, wrong)) return {"RCV-1", "RCV-5"};
  return {"RCV-1", "RCV-8", "RCV-7", "RCV-4", "RCV-5", "RCV-6", "RCV-1"};
}

void compare_steps(Account& account, const ReceiveStep& expected, const ReceiveStep& got) {
  if (expected.outcome != got.outcome) {
    account.lines.push_back(difference("outcome", name_of(expected.outcome), name_of(got.outcome)));
    return;
  }
  const auto entities = [](const ReceiveStep& step) {
    std::vector<std::string> numbers;
    for (const EntityPose& held : step.poses) numbers.push_back(std::to_string(held.entity));
    return '[' + join(numbers, ", ") + ']';
  };
  if (entities(expected) != entities(got)) {
    account.lines.push_back(
        difference("entities held", excerpt(entities(expected)), excerpt(entities(got))));
    return;
  }
  const auto [right, wrong] =
      std::mismatch(expected.poses.begin(), expected.poses.end(), got.poses.begin());
  account.where += fmt::format(", entity {}", right->entity);
  compare_poses(account, right->pose, wrong->pose);
}

}  // namespace

void judge_answer(const Answered<op::Receive>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!got.ok()) {
    judgement.fail("PRO-1", {describe(request),
                             {"it refused the request; a refused snapshot is a step's outcome"}});
    return;
  }
  ClauseFinder finder(replicator_of(request.widths, request.names));
  for (std::size_t i = 0; i < expected->steps.size() && i < got->steps.size(); ++i) {
    Clauses clauses = finder.next(request.snapshots[i], expected->steps[i].outcome);
    judgement.cover_if(expected->steps[i].outcome == StepOutcome::applied, "RCV-1");
    judgement.cover_if(!expected->steps[i].poses.empty(), "RCV-5");
    for (const auto& [rule, remark] : clauses) judgement.cover(rule);
    if (got->steps[i] == expected->steps[i]) continue;

    const std::vector<Rule> rules = candidates(expected->steps[i], got->steps[i]);
    const Rule rule = *std::find_if(rules.begin(), rules.end() - 1,
                                    [&](Rule each) { return clauses.contains(each); });
    Account account{fmt::format("{}, snapshot {} (tick {})", describe(request), i + 1,
                                bits_at(request.snapshots[i], 0, kTickBits))};
    compare_steps(account, expected->steps[i], got->steps[i]);
    if (!clauses[rule].empty()) account.lines.push_back(clauses[rule]);
    op::Receive so_far = request;
    so_far.snapshots.resize(i + 1);
    judgement.add({rule, account, so_far});
    return;
  }
  if (got->steps.size() != expected->steps.size())
    judgement.fail("PRO-1",
                   account_of_miscount(request, expected->steps.size(), got->steps.size()));
}

}  // namespace posewire::suite
