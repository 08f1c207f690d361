// The reference says what a receiver must answer. This file works out what each snapshot leans on,
// so that a wrong step is blamed on the right rule.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "judges/chapters.hpp"
#include "judges/layout.hpp"
#include "protocol/game_reference.hpp"
#include "protocol/reference_codec.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

struct Reliance {
  Rule rule = "MIX-1";
  std::string remark;
};

// What one snapshot asks of a receiver.
struct Demands {
  Reliance outcome;  // why it is stale or refused, or the likeliest reason to think so
  std::map<MixedReceiver::Key, Reliance> entries;
  std::set<Entity> removed;
};

class DemandFinder {
 public:
  DemandFinder(TypeLanes types, Judgement& judgement)
      : types_(std::move(types)), judgement_(judgement) {}

  const TypeLanes& types() const { return types_; }

  Demands next(const Bytes& bytes, StepOutcome outcome) {
    Demands demands;
    judgement_.cover("MIX-7");
    if (outcome == StepOutcome::stale) return demands;
    BitReader reader(bytes);
    const Result<MixedSnapshot> snapshot = read_mixed_snapshot(reader, types_);
    if (!snapshot) {
      const Rule rule = snapshot.error().rule == "MIX-5" ? Rule("MIX-5") : Rule("MIX-7");
      judgement_.cover(rule);
      return {{rule, describe(snapshot.error())}};
    }
    if (snapshot_bytes(types_, *snapshot) != bytes)
      demands.outcome = {"MIX-7", "it has data after its end (BIT-3), or a long varint (BIT-6)"};
    for (const Entity entity : snapshot->removals) {
      judgement_.cover("MIX-4");
      demands.removed.insert(entity);
      for (Arrival& arrival : arrivals_[entity]) arrival.removed = true;
    }
    for (const MixedEntry& entry : snapshot->entries) {
      const Tick captured = snapshot->tick - entry.age.value_or(0);
      judgement_.cover({"MIX-1", "MIX-2"});
      Reliance& reliance = demands.entries[{entry.entity, entry.wire_index}];
      if (const auto* against = std::get_if<BaselineChanges>(&entry.body)) {
        if (!note_baseline(entry, captured - against->distance, reliance, demands.outcome)) break;
      }
      arrivals_[entry.entity].push_back({entry.wire_index, captured});
    }
    return demands;
  }

 private:
  struct Arrival {
    Word wire_index;
    Tick captured;
    bool removed = false;
  };

  // False if it is missing.
  bool note_baseline(const MixedEntry& entry, Tick wanted, Reliance& value, Reliance& outcome) {
    std::size_t own = 0;
    std::size_t others = 0;
    std::size_t copies = 0;
    std::size_t depth = 0;  // among the records of all the entity's types
    bool was_removed = false;
    bool other_has_it = false;
    bool twin_has_it = false;  // another type with the same lanes
    const std::vector<Arrival>& arrivals = arrivals_[entry.entity];
    for (auto each = arrivals.rbegin(); each != arrivals.rend(); ++each) {
      const bool is_own = each->wire_index == entry.wire_index;
      ++(is_own ? own : others);
      if (each->captured != wanted) continue;
      was_removed = was_removed || (is_own && each->removed);
      if (each->removed) continue;
      other_has_it = other_has_it || !is_own;
      twin_has_it =
          twin_has_it || (!is_own && types_[each->wire_index] == types_[entry.wire_index]);
      if (!is_own || own > kHistoryLength) continue;
      ++copies;
      depth = own + others;
    }
    judgement_.cover("MIX-3");
    const std::string wants = fmt::format("entity {}, wire index {}, wants the baseline of tick {}",
                                          entry.entity, entry.wire_index, wanted);
    if (copies == 0) {
      outcome = was_removed ? Reliance{"MIX-4", wants + ", from before it was removed"}
                : other_has_it
                    ? Reliance{"MIX-3", wants + ", which only another type's history has"}
                    : Reliance{"MIX-7", wants + ", which is not in its history (RCV-11)"};
      judgement_.cover(outcome.rule);
      return false;
    }
    value = {"MIX-1", wants};
    if (entry.age) value = outcome = {"MIX-7", wants + ", counted from its capture (RCV-6)"};
    if (copies > 1) value = {"MIX-7", wants + ", which arrived more than once (RCV-8)"};
    if (twin_has_it) value = {"MIX-3", wants + ", which another type's history has too"};
    if (depth >= kHistoryLength)
      outcome = {"MIX-3", fmt::format("{}, {} of the entity's records back", wants, depth)};
    return true;
  }

  TypeLanes types_;
  Judgement& judgement_;
  std::map<Entity, std::vector<Arrival>> arrivals_;  // every one, though the receiver forgets
};

std::string record_difference(const Lanes& lanes, const Bytes& expected, const Bytes& got) {
  const Values right = *parse_values(lanes, expected);
  const Result<Values> wrong = parse_values(lanes, got);
  if (!wrong || *wrong == right) return first_difference(expected, got);
  const auto [at, found] = std::ranges::mismatch(right, *wrong);
  return difference(fmt::format("lane {}", at - right.begin()), *at, *found);
}

// For the first record that differs, taking those that the snapshot carries before the others.
Reliance compare_held(const TypeLanes& types, const Demands& demands, const MixedStep& expected,
                      const MixedStep& got, Account& account) {
  std::map<MixedReceiver::Key, std::pair<const Bytes*, const Bytes*>> held;
  for (const HeldRecord& record : expected.records) held[record.key()].first = &record.bytes;
  for (const HeldRecord& record : got.records) held[record.key()].second = &record.bytes;
  std::erase_if(held, [](const auto& each) {
    const auto [right, wrong] = each.second;
    return right != nullptr && wrong != nullptr && *right == *wrong;
  });
  if (held.empty()) {
    account.lines.push_back(
        difference("records held", expected.records.size(), got.records.size()));
    return {"MIX-2", "an entity has one record of a type"};
  }
  const auto carried = std::ranges::find_if(
      held, [&](const auto& each) { return demands.entries.contains(each.first); });
  const auto& [key, both] = carried == held.end() ? *held.begin() : *carried;
  const auto [right, wrong] = both;
  account.where += fmt::format(", entity {}, wire index {}", key.first, key.second);
  const auto shown = [](const Bytes* bytes) {
    return bytes == nullptr ? "none" : excerpt(to_hex(*bytes), 40);
  };
  account.lines.push_back(right != nullptr && wrong != nullptr
                              ? record_difference(types[key.second], *right, *wrong)
                              : difference("record", shown(right), shown(wrong)));
  if (demands.removed.contains(key.first) && (right == nullptr || wrong == nullptr))
    return {"MIX-4", "the snapshot removes that entity, before its entries are read"};
  if (wrong == nullptr && std::ranges::count(got.records, key.first, &HeldRecord::entity) > 0)
    return {"MIX-2", "the entity has a record of another type"};
  if (carried != held.end()) return demands.entries.at(key);
  if (right == nullptr) return {};
  return {"MIX-2", "the snapshot has no entry for that entity and type"};
}

}  // namespace

void judge_answer(const Answered<op::Type>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!expected.ok()) return;  // a codec may know more types
  judgement.cover("MIX-6");
  if (!both_accept(answered, "MIX-6", judgement) || *got == *expected) return;
  Account account{describe(request)};
  if (got->type_id != expected->type_id)
    account.lines.push_back(
        difference("type id", hex_word(expected->type_id), hex_word(got->type_id)));
  if (got->priority != expected->priority)
    account.lines.push_back(
        difference("priority", std::to_string(expected->priority), std::to_string(got->priority)));
  if (got->lanes != expected->lanes)
    account.lines.push_back(
        difference("lanes", lanes_text(expected->lanes), excerpt(lanes_text(got->lanes))));
  judgement.fail("MIX-6", account);
}

void judge_answer(const Answered<op::MixedReceive>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!got.ok()) {
    judgement.fail("PRO-1", {describe(request),
                             {"it refused the request; a refused snapshot is a step's outcome"}});
    return;
  }
  DemandFinder finder(lanes_by_index(request.types), judgement);
  for (std::size_t i = 0; i < expected->steps.size() && i < got->steps.size(); ++i) {
    const MixedStep& right = expected->steps[i];
    const MixedStep& wrong = got->steps[i];
    const Demands demands = finder.next(request.snapshots[i], right.outcome);
    if (wrong == right) continue;

    Account account{fmt::format("{}, snapshot {} (tick {})", describe(request), i + 1,
                                bits_at(request.snapshots[i], 0, kTickBits))};
    Reliance reliance = demands.outcome;
    if (wrong.outcome == right.outcome) {
      reliance = compare_held(finder.types(), demands, right, wrong, account);
    } else {
      account.lines.push_back(
          difference("outcome", name_of(right.outcome), name_of(wrong.outcome)));
    }
    if (right.outcome == StepOutcome::stale || wrong.outcome == StepOutcome::stale)
      reliance = {"MIX-7", "see RCV-2 and RCV-3"};
    if (!reliance.remark.empty()) account.lines.push_back(reliance.remark);
    op::MixedReceive so_far = request;
    so_far.snapshots.resize(i + 1);
    judgement.add({reliance.rule, account, so_far});
    return;
  }
  if (expected->steps.size() != got->steps.size())
    judgement.fail("PRO-1",
                   account_of_miscount(request, expected->steps.size(), got->steps.size()));
}

}  // namespace posewire::suite
