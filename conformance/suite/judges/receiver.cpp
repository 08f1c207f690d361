// The one judge of receivers. A receiver of poses is blamed under RCV, and one of mixed snapshots
// under MIX. Where it does the work of a decoder that the codec lacks, or turns records into
// floats, that decoder's judge names the rule.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "judges/after_refusal.hpp"
#include "judges/chapters.hpp"
#include "judges/judge.hpp"
#include "judges/listed.hpp"
#include "judges/receiver_blame.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

using Listing = std::vector<std::pair<RecordKey, Listed>>;

class ReceiverJudge {
 public:
  ReceiverJudge(const std::vector<MixedType>& types, bool poses_alone, const OpSet& lacking,
                Judgement& judgement)
      : listed_types_(types),
        indices_(wire_indices(types)),
        blame_(lanes_by_index(types)),
        poses_alone_(poses_alone),
        lacking_(lacking),
        judgement_(judgement) {}

  template <class T>
  void judge_all(const T& request, const Reply& expected, const Reply& got) {
    if (!got.ok()) {
      return judgement_.fail(
          "PRO-1",
          {describe(request), {"it refused the request; a refused snapshot is a step's outcome"}});
    }
    const auto& right = expected.of<T>().steps;
    const auto& steps = got.of<T>().steps;
    // An adapter may feed on even where it is not asked to.
    if (steps.size() > right.size() && !request.feed_on.value_or(false)) {
      T fed_on = request;
      fed_on.feed_on = true;
      if (const Reply longer = reference_answer(fed_on); longer.ok())
        return judge_all(fed_on, longer, got);
    }
    so_far_ = [&] {
      T part = request;
      part.snapshots.resize(step_ + 1);
      return Request(part);
    };
    for (step_ = 0; step_ < right.size() && step_ < steps.size(); ++step_) {
      const bool is_same = steps[step_] == right[step_];
      const Bytes& snapshot = request.snapshots[step_];
      if (!follow(snapshot, right[step_].outcome, !is_same)) return;
      if (steps[step_].outcome != right[step_].outcome)
        return blame_outcome(right[step_].outcome, steps[step_].outcome);
      if (!is_same &&
          !judge_listing(listing_of(right[step_]), listing_of(steps[step_]), right[step_].outcome))
        return;
      if (right[step_].outcome == StepOutcome::refused) note_refusal(snapshot);
      if (step_ + 1 == right.size() && right[step_].outcome == StepOutcome::applied)
        cover_decoders(steps[step_]);
    }
    if (steps.size() == right.size()) return;
    judgement_.stopped_at_a_refusal = steps.size() < right.size() && !steps.empty() &&
                                      steps.back().outcome == StepOutcome::refused;
    if (!judgement_.stopped_at_a_refusal)
      judgement_.fail("PRO-1", message_for_miscount(request, right.size(), steps.size()));
  }

 private:
  Rule rule_of(const Clause& clause) const {
    return poses_alone_ ? clause.rule : mixed_rule(clause);
  }
  bool lacks(Op op) const { return lacking_.test(op.index()); }

  // Null for a wire index outside the registry.
  const GameType* type_at(Word index) {
    if (index >= blame_.types().size()) return nullptr;
    if (const auto known = types_.find(index); known != types_.end()) return &known->second;
    const MixedType& type =
        listed_types_[std::find(indices_.begin(), indices_.end(), index) - indices_.begin()];
    return &(types_[index] = game_type_of(type.name, type.lanes));
  }

  Listing listing_of(const ReceiveStep& step) const {
    Listing listing;
    for (const HeldPose& each : step.poses)
      listing.push_back({{each.entity, indices_[0]}, {.pose = &each}});
    return listing;
  }
  static Listing listing_of(const MixedStep& step) {
    Listing listing;
    for (const HeldRecord& each : step.records) listing.push_back({each.key(), {.record = &each}});
    std::sort(listing.begin(), listing.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    return listing;
  }

  // False if right receivers may differ from here on.
  bool follow(const Bytes& snapshot, StepOutcome outcome, bool remarks_wanted) {
    blame_.next(snapshot, outcome, remarks_wanted);
    tick_ = bits_at(snapshot, 0, kTickBits);
    if (after_refusal_.doubts_any_of(blame_.snapshot())) return false;
    for (const auto& [rule, clause] : blame_.clauses()) judgement_.cover(rule_of(clause));
    // Any delta asks for the history of its own type.
    const bool has_delta =
        blame_.clauses().contains("RCV-6") || blame_.clauses().contains("RCV-11");
    judgement_.cover_if(!poses_alone_ && has_delta, "MIX-3");
    if (outcome != StepOutcome::applied) return true;
    judgement_.cover(rule_of({"RCV-1"}));
    judgement_.cover_if(blame_.carries_any(), rule_of({"RCV-5"}));
    judgement_.cover_if(after_refusal_.has_happened(), rule_of({"RCV-12"}));
    after_refusal_.note_applied(blame_.snapshot());
    return true;
  }

  void note_refusal(const Bytes& snapshot) {
    if (8 * snapshot.size() >= kTickBits) refused_tick_ = tick_;
    const MixedSnapshot readable =
        readable_part(snapshot_layout([&](Word index) { return type_at(index); }, snapshot));
    after_refusal_.note_refused(readable, blame_.rebuilt_from(readable));
  }

  Message message_on(std::optional<RecordKey> key, std::vector<std::string> lines) const {
    Message message{fmt::format("{}, snapshot {} (tick {})", describe(so_far_()), step_ + 1, tick_),
                    std::move(lines)};
    message.step = step_;
    if (key) message.entity = key->first;
    if (key) message.where += fmt::format(", entity {}", key->first);
    if (key && !poses_alone_) message.where += fmt::format(", wire index {}", key->second);
    return message;
  }

  void blame(const Clause& clause, Message message) {
    const Rule rule = rule_of(clause);
    if (!clause.remark.empty()) message.lines.push_back(clause.remark);
    if (rule == Rule("MIX-7"))
      message.lines.push_back(
          fmt::format("that is {}: {}", clause.rule.id(), clause.rule.sentence()));
    judgement_.add({rule, std::move(message), so_far_()});
  }

  // Takes over what another judge finds. False if that is nothing below the level `exact`.
  bool blame_as(const std::optional<Exchange>& exchange, RecordKey key) {
    if (!exchange) return false;
    const Judgement inner = judge(*exchange);
    for (const Finding& finding : inner.findings()) {
      if (judgement_.broke(finding.rule)) continue;
      Message message = message_on(key, finding.message.lines);
      message.picture = finding.message.picture;
      judgement_.add({finding.rule, message, so_far_()});
    }
    return inner.fails_at(Level::wire);
  }

  // The snapshot's entry as a request of its own, if the codec cannot be asked that directly.
  std::optional<Exchange> delta_of(RecordKey key, const Values* got) {
    const GameType& type = *type_at(key.second);
    const Values* baseline = blame_.baseline_for(key);
    if (baseline == nullptr || !lacks(type.table ? Op("delta_decode") : Op("lanes_decode")))
      return std::nullopt;
    return as_delta(type, *baseline, std::get<BaselineChanges>(blame_.entry_for(key)->body).changes,
                    got);
  }

  void blame_outcome(StepOutcome expected, StepOutcome got) {
    Clause clause = blame_.of_outcome(expected, got);
    const bool was_due = expected == StepOutcome::applied;
    if (got == StepOutcome::stale) {
      if (refused_tick_ && !is_after(tick_, *refused_tick_))
        clause = {"RCV-12", fmt::format("tick {} was refused, not applied", *refused_tick_)};
    } else if (after_refusal_.has_happened() && was_due) {
      clause = {"RCV-12", "an earlier snapshot was refused, and this one is good"};
    }
    // An entry that no encoder would write is the likeliest reason to refuse an otherwise plain
    // one.
    if (const std::vector<MixedEntry>& entries = blame_.snapshot().entries;
        was_due && got == StepOutcome::refused && entries.size() == 1 && step_ < 2 &&
        (clause.rule == Rule("RCV-1") || clause.rule == Rule("RCV-6"))) {
      const RecordKey key = key_of(entries[0]);
      std::optional<Exchange> own = delta_of(key, nullptr);
      if (const auto* whole = std::get_if<Values>(&entries[0].body);
          whole != nullptr && type_at(key.second)->table && lacks("decode")) {
        const Request decode = op::Decode{widths_of(type_at(key.second)->table.value()),
                                          values_bytes(blame_.types()[key.second], *whole)};
        own = Exchange{
            decode, {Status::refused, "it refused the snapshot"}, reference_answer(decode)};
      }
      constexpr std::array<Rule, 5> kTelling = {"REC-5", "DEL-3", "DEL-4", "LAN-6", "LAN-7"};
      const Judgement inner = own ? judge(*own) : Judgement();
      if (std::any_of(kTelling.begin(), kTelling.end(),
                      [&](Rule rule) { return inner.broke(rule); }) &&
          blame_as(own, key))
        return;
    }
    blame(clause, message_on({}, {difference("outcome", name_of(expected), name_of(got))}));
  }

  Values values_of(RecordKey key, const Listed& right) {
    const GameType& type = *type_at(key.second);
    if (right.record != nullptr) return *parse_values(type.lanes, right.record->bytes);
    const Record record = to_record(type.table.value(), right.pose->pose);
    return {record.begin(), record.end()};
  }

  Match best_match(RecordKey key, const Listed* right, const Listed& got) {
    const GameType* type = type_at(key.second);
    Match best = right == nullptr ? Match::wrong : match(*type, values_of(key, *right), got);
    if (best == Match::within_tolerance &&
        !judgement_.broke(type->axes ? Rule("TRF-5") : Rule("ROT-13")))
      blame_as(as_decoding(*type, values_of(key, *right), got), key);
    for (const Values& values : after_refusal_.may_hold(key))
      best = std::min(best, match(*type, values, got));
    return best;
  }

  // False if it is wrong. A record that was never sent is told first, since it shows that the
  // snapshot was misread; then one that the snapshot carries.
  bool judge_listing(const Listing& right, const Listing& got, StepOutcome outcome) {
    const auto fail = [&](const Clause& clause, std::optional<RecordKey> key,
                          std::vector<std::string> lines) {
      if (right.size() != got.size())
        lines.insert(lines.begin(), difference("records held", right.size(), got.size()));
      blame(outcome == StepOutcome::stale ? blame_.of_outcome(outcome, outcome) : clause,
            message_on(key, std::move(lines)));
      return false;
    };
    for (std::size_t i = 1; i < got.size(); ++i) {
      if (got[i].first == got[i - 1].first)
        return fail({"RCV-5", "a record is listed twice"}, got[i].first, {});
      if (got[i].first < got[i - 1].first)
        return fail({"RCV-1", "the poses are not listed by ascending entity"}, {}, {});
    }
    const auto find = [](const Listing& listing, RecordKey key) {
      const auto found =
          std::lower_bound(listing.begin(), listing.end(), key,
                           [](const auto& each, RecordKey wanted) { return each.first < wanted; });
      return found != listing.end() && found->first == key ? &found->second : nullptr;
    };
    for (const auto& [key, listed] : got) {
      if (find(right, key) != nullptr || best_match(key, nullptr, listed) != Match::wrong) continue;
      return fail(after_refusal_.has_happened()
                      ? Clause{"RCV-12", "no snapshot, applied or refused, gave it that record"}
                      : blame_.of_extra_record(key),
                  key, {difference("record", "none", "one")});
    }
    std::optional<RecordKey> wrong;
    for (const auto& [key, listed] : right) {
      const Listed* found = find(got, key);
      const bool is_right = found == nullptr ? after_refusal_.may_be_missing(key)
                                             : best_match(key, &listed, *found) != Match::wrong;
      if (!is_right && (!wrong || (blame_.carries(key) && !blame_.carries(*wrong)))) wrong = key;
    }
    if (!wrong) return true;
    const Listed* found = find(got, *wrong);
    if (found == nullptr)
      return fail(blame_.of_missing_record(*wrong), wrong, {difference("record", "one", "none")});
    blame_record(*wrong, values_of(*wrong, *find(right, *wrong)), *found, outcome);
    return false;
  }

  void blame_record(RecordKey key, const Values& right, const Listed& got, StepOutcome outcome) {
    const GameType& type = *type_at(key.second);
    const std::optional<Exchange> decoding = as_decoding(type, right, got);
    if (got.is_in_floats() && !decoding)
      return judgement_.add(
          {"PRO-1",
           message_on(key, {"it gave floats for a type that is no such pose or transform"}),
           so_far_()});
    const Values wrong = values_in(type, got, right);
    if (wrong == right && got.is_in_floats() && blame_as(decoding, key)) return;
    if (lacks("widen") && blame_as(as_widening(type, right, got), key)) return;

    Clause clause = blame_.of_wrong_record(
        key, [&](const Values& values) { return match(type, values, got) != Match::wrong; });
    if (outcome == StepOutcome::stale) clause = blame_.of_outcome(outcome, outcome);
    if (after_refusal_.has_happened() && !blame_.carries(key))
      clause = {"RCV-12", "no snapshot, applied or refused, gave it that record"};
    // With one baseline to choose from, a delta that comes out wrong was wrongly applied.
    if (outcome == StepOutcome::applied && blame_.is_plain(key)) {
      const bool is_whole = blame_.baseline_for(key) == nullptr;
      const bool is_its_own =
          decoding && clause.rule == Rule("RCV-1") && (got.is_in_floats() || lacks("decode"));
      if (blame_as(!is_whole ? delta_of(key, &wrong) : is_its_own ? decoding : std::nullopt, key))
        return;
    }
    Message message = message_on(key, {});
    if (decoding) {
      const Judgement inner = judge(*decoding);
      if (!inner.findings().empty()) {
        message.lines = inner.findings().back().message.lines;
        message.picture = inner.findings().back().message.picture;
      }
    } else if (const auto [at, found] = std::mismatch(right.begin(), right.end(), wrong.begin());
               at != right.end()) {
      message.lines = {difference(type.name_of_lane(at - right.begin()), *at, *found)};
    } else {
      message.lines = {
          got.record->values
              ? difference("number of values", right.size(), got.record->values->size())
              : first_difference(values_bytes(type.lanes, right), got.record->bytes)};
    }
    blame(clause, message);
  }

  // The decoders' rules that the last snapshot's first entry has put to the test.
  void cover_decoders(const auto& step) {
    static const RuleSet hidden =
        RuleSet().set(Rule("BIT-2").index()).set(Rule("LAN-8").index()).set(Rule("TRF-8").index());
    if (!blame_.carries_any()) return;
    const RecordKey key = key_of(blame_.snapshot().entries[0]);
    for (const auto& [each, listed] : listing_of(step)) {
      if (each != key) continue;
      const GameType& type = *type_at(key.second);
      const Values& right = blame_.record_for(key);
      for (const std::optional<Exchange>& own :
           {delta_of(key, &right),
            listed.is_in_floats() || lacks("decode") ? as_decoding(type, right, listed)
                                                     : std::nullopt,
            lacks("widen") ? as_widening(type, right, listed) : std::nullopt}) {
        if (own) judgement_.cover(judge(*own).covered() & ~hidden);
      }
    }
  }

  const std::vector<MixedType>& listed_types_;
  std::vector<Word> indices_;
  std::map<Word, GameType> types_;
  ReceiverBlame blame_;
  AfterRefusal after_refusal_;
  bool poses_alone_;
  const OpSet& lacking_;
  Judgement& judgement_;

  std::size_t step_ = 0;
  Tick tick_ = 0;
  std::optional<Tick> refused_tick_;  // the last
  std::function<Request()> so_far_;   // the request, up to that step
};

}  // namespace

void judge_answer(const Answered<op::Receive>& answered, const OpSet& lacking,
                  Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  ReceiverJudge(as_mixed({request.widths, request.names}).types, true, lacking, judgement)
      .judge_all(request, expected.reply, got.reply);
}

void judge_answer(const Answered<op::MixedReceive>& answered, const OpSet& lacking,
                  Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  ReceiverJudge(request.types, false, lacking, judgement)
      .judge_all(request, expected.reply, got.reply);
}

}  // namespace posewire::suite
