// A sender is judged by its rules alone: the reference's bytes play no part.
#include <fmt/format.h>

#include <algorithm>

#include "judges/bits.hpp"
#include "judges/chapters.hpp"
#include "judges/sender_log.hpp"
#include "posewire/sender.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxSnapshotBytes = 1201;
constexpr int kPatienceSteps = 20;

using Suspects = std::vector<std::string_view>;

class SenderJudge {
 public:
  SenderJudge(const op::Send& request, Judgement& judgement)
      : request_(request),
        replicator_(replicator_of(request.widths, request.names)),
        judgement_(judgement) {}

  // False once the snapshots can no longer be followed.
  bool judge_step(const SendStep& step, const std::optional<Bytes>& bytes) {
    begin(step);
    if (bytes && !judge_snapshot(*bytes)) return false;
    judge_removals();
    judge_good_connection();
    judge_resending();
    judge_convergence();
    return true;
  }

 private:
  std::size_t now() const { return log_.steps.size() - 1; }
  LoggedStep& step() { return log_.steps.back(); }
  const Table& table() const { return replicator_.table; }

  void fail(Rule rule, std::optional<Entity> entity, const std::string& what,
            Suspects suspects = {}) {
    if (judgement_.broke(rule)) return;
    Account account{fmt::format("{}, tick {}", describe(request_), step().tick)};
    if (entity) {
      account.where += fmt::format(", entity {}", *entity);
      account.lines = log_.story_of(*entity);
    }
    account.lines.push_back(what);
    op::Send so_far = request_;
    so_far.steps.resize(log_.steps.size());
    judgement_.add({rule, account, so_far, std::move(suspects)});
  }

  // Records with one hash count as one, because confusing them is only SND-9's concern.
  bool look_alike(const Record& a, const Record& b) {
    const auto hash = [&](const Record& record) {
      const auto [entry, is_new] = hashes_.emplace(record, 2166136261U);
      if (is_new) {
        for (const Word byte : record_bytes(table(), record))
          entry->second = (entry->second ^ byte) * 16777619U;
      }
      return entry->second;
    };
    return a == b || hash(a) == hash(b);
  }

  void begin(const SendStep& next) {
    LoggedStep logged{next.tick};
    for (const Tick tick : next.acks) {
      const std::optional<std::size_t> at = log_.step_at(tick);
      if (!at || log_.steps[*at].bits == 0) continue;
      logged.acks.push_back(tick);
      log_.steps[*at].acknowledged = true;
      for (const Entity entity : log_.steps[*at].removals) {
        if (owed_.contains(entity) && *at >= owed_[entity]) owed_.erase(entity);
      }
    }
    for (const EntityPose& each : next.poses)
      logged.world[each.entity] = to_record(table(), each.pose);
    log_.steps.push_back(std::move(logged));

    bool prompt = true;
    if (now() > 0) {
      const LoggedStep& last = log_.steps[now() - 1];
      prompt = last.bits == 0 || last.acknowledged;
      quiet_steps_ = prompt && last.world == step().world ? quiet_steps_ + 1 : 0;
      for (const auto& [entity, record] : last.world) {
        if (!step().world.contains(entity) && log_.sent.contains(entity)) owed_[entity] = now();
      }
    }
    std::size_t bits = kEmptySnapshotBits;
    for (const auto& [entity, since] : owed_) bits += 1 + varint_bits(entity);
    if (bits > kBudgetBits) last_overflow_ = now();
    everything_fits_ = log_.world_fits_after(bits, replicator_);
    good_connection_ = good_connection_ && prompt && everything_fits_;
  }

  bool judge_snapshot(const Bytes& bytes) {
    judgement_.cover({"SND-1", "SND-2", "BIT-2", "BIT-5"});
    BitReader reader(bytes);
    const Result<Snapshot> snapshot = read_snapshot(reader, replicator_);
    if (!snapshot) {
      // An index that is cut to a byte can come out as 0 too.
      BitReader again(bytes);
      const bool zero = replicator_.wire_index % 256 != 0 && read_snapshot(again, {table(), 0});
      fail("SND-1", {}, "it does not parse: " + describe(snapshot.error()),
           zero ? Suspects{"sender-wire-index-zero"} : Suspects{});
      return false;
    }
    if (snapshot->tick != step().tick) {
      fail("SND-1", {}, difference("tick", step().tick, snapshot->tick));
      return false;
    }
    step().bits = reader.bits_read();
    if (bytes.size() > kMaxSnapshotBytes) {
      Suspects suspects = {"sender-over-budget"};
      if (step().bits == kMaxSnapshotBytes * 8 + 1)
        suspects.insert(suspects.begin(), "sender-budget-9609");
      fail("SND-1", {}, difference("bytes", "at most 1201", std::to_string(bytes.size())),
           suspects);
    }
    for (const std::string& fault : padding_faults(bytes, step().bits)) fail("BIT-2", {}, fault);
    for (const Entity entity : snapshot->removals) {
      step().removals.insert(entity);
      held_.erase(entity);
      if (step().world.contains(entity)) fail("SND-2", entity, "it is live, but listed as removed");
    }
    for (const SnapshotRecord& record : snapshot->records) {
      if (!judge_record(record, capture_tick(*snapshot, record))) return false;
    }
    // Last, because a varint with a wrong value may look like a long spelling.
    BitWriter shortest;
    write_snapshot(shortest, replicator_, *snapshot);
    if (shortest.bits_written() != step().bits) {
      fail("BIT-5", {}, difference("bits", shortest.bits_written(), step().bits),
           {"sender-long-varints"});
    }
    return true;
  }

  bool judge_record(const SnapshotRecord& entry, Tick captured) {
    const Entity entity = entry.entity;
    const std::optional<std::size_t> at = log_.step_at(captured);
    const Record* truth = at ? log_.record_at(*at, entity) : nullptr;
    std::vector<SentRecord>& history = log_.sent[entity];
    SentRecord sent{now(), captured};
    Delta least;
    const auto* against = std::get_if<BaselineDelta>(&entry.body);
    if (against == nullptr) {
      sent.record = std::get<Record>(entry.body);
    } else {
      sent.baseline = captured - against->distance;
      const auto baseline =
          std::find_if(history.begin(), history.end(),
                       [&](const SentRecord& old) { return old.captured == *sent.baseline; });
      if (baseline == history.end()) {
        fail("SND-3", entity,
             fmt::format("a delta names tick {}, for which no record was sent", *sent.baseline));
        return false;
      }
      sent.record = apply_delta(baseline->record, against->delta);
      least = make_delta(baseline->record, sent.record);
    }
    history.push_back(sent);
    held_[entity] = sent.record;

    const bool right = truth != nullptr && *truth == sent.record;
    if (against != nullptr) judge_delta(entity, against->delta, right);
    if (against != nullptr && right) judge_flags(entity, against->delta, least);
    if (!step().world.contains(entity)) {
      fail("SND-2", entity, "it is not live, but gets a record");
    } else if (truth == nullptr) {
      fail("SND-2", entity, fmt::format("it was not live at the capture tick, {}", captured));
    } else if (!right) {
      Account lanes;
      compare_records(lanes, table(), *truth, sent.record);
      fail("SND-2", entity, fmt::format("not its record at tick {}: {}", captured, lanes.lines[0]));
    } else {
      judge_choice(entity);
      return true;
    }
    return false;
  }

  void judge_delta(Entity entity, const Delta& delta, bool rebuilds_right) {
    judgement_.cover({"SND-3", "SND-4"});
    const std::vector<SentRecord>& history = log_.sent[entity];
    const Tick baseline = history.back().baseline.value();
    bool acknowledged = false;
    bool recent = false;
    bool later_acknowledged = false;
    for (std::size_t i = 0; i + 1 < history.size(); ++i) {
      if (history[i].captured != baseline) continue;
      acknowledged = acknowledged || log_.steps[history[i].step].acknowledged;
      recent = recent || history.size() - 1 - i <= kHistoryLength;
      for (std::size_t later = history[i].step; !acknowledged && later < now(); ++later) {
        later_acknowledged = later_acknowledged || log_.steps[later].acknowledged;
      }
    }
    if (!acknowledged) {
      Suspects suspects;
      if (rebuilds_right && later_acknowledged) suspects.emplace_back("sender-cumulative-acks");
      if (rebuilds_right) suspects.emplace_back("sender-unacknowledged-baseline");
      fail("SND-3", entity, fmt::format("its baseline, of tick {}, is not acknowledged", baseline),
           suspects);
    } else if (!recent) {
      fail("SND-3", entity,
           fmt::format("its baseline, of tick {}, is not among the last 16 records", baseline),
           {"sender-forgets-repeats"});
    }
    const int bits = delta_bits(table(), delta);
    if (bits >= record_bits(table())) {
      Suspects suspects = {"sender-always-delta"};
      if (bits == record_bits(table()))
        suspects.insert(suspects.begin(), "sender-delta-when-equal");
      fail("SND-4", entity,
           fmt::format("the delta has {} bits, and the record {}", bits, record_bits(table())),
           suspects);
    }
  }

  void judge_flags(Entity entity, const Delta& sent, const Delta& least) {
    judgement_.cover("DEL-1");
    const auto lane = std::mismatch(sent.begin(), sent.end(), least.begin()).first - sent.begin();
    if (lane == kLanes) return;
    fail("DEL-1", entity,
         fmt::format("its delta flags {}, which is as in the baseline",
                     lane == 0 ? "the count" : fmt::format("slot {}", lane - 1)));
  }

  // SND-5, for the record just logged.
  void judge_choice(Entity entity) {
    const std::vector<SentRecord>& history = log_.sent[entity];
    if (now() == 0 || !log_.steps[now() - 1].acknowledged) return;
    const auto previous = std::find_if(history.begin(), history.end(), [&](const SentRecord& old) {
      return old.step + 1 == now() && old.captured + 1 == step().tick;
    });
    if (previous == history.end()) return;
    const int bits =
        std::max(delta_bits(table(), make_delta(previous->record, history.back().record)),
                 delta_bits(table(), make_delta(previous->record, step().world[entity])));
    const int whole = record_bits(table());
    if (bits >= whole) return;
    judgement_.cover("SND-5");
    if (history.back().baseline) return;
    Suspects suspects;
    if (bits + kDistanceBits >= whole) suspects.emplace_back("sender-counts-distance-bits");
    const auto& all = log_.sent;
    if (std::none_of(all.begin(), all.end(),
                     [](const auto& each) { return has_delta(each.second); })) {
      suspects.emplace_back("sender-never-delta");
    }
    fail("SND-5", entity,
         fmt::format("a delta from the last tick has {} bits, and the record {}", bits, whole),
         suspects);
  }

  static bool has_delta(const std::vector<SentRecord>& records) {
    return std::any_of(records.begin(), records.end(),
                       [](const SentRecord& sent) { return sent.baseline; });
  }

  void judge_removals() {
    for (const auto& [entity, since] : owed_) {
      if (last_overflow_ && *last_overflow_ >= since) continue;
      judgement_.cover("SND-6");
      if (step().removals.contains(entity)) continue;
      Suspects suspects;
      if (now() == since + 1 && log_.steps[since].removals.contains(entity))
        suspects.emplace_back("sender-removes-once");
      if (step().removals.size() == 256) suspects.emplace_back("sender-256-removals");
      fail("SND-6", entity, "its removal is owed, but not listed", suspects);
    }
  }

  // The first entity on which a receiver that got every snapshot is wrong.
  std::optional<Entity> first_wrong(bool forgive_hashes) {
    for (const auto& [entity, record] : step().world) {
      const auto held = held_.find(entity);
      if (held == held_.end()) return entity;
      if (held->second == record || to_pose(table(), held->second) == to_pose(table(), record))
        continue;
      if (!forgive_hashes || !look_alike(held->second, record)) return entity;
    }
    for (const auto& [entity, record] : held_) {
      if (!step().world.contains(entity)) return entity;
    }
    return std::nullopt;
  }

  bool sent_now(Entity entity) {
    const auto found = log_.sent.find(entity);
    return found != log_.sent.end() && found->second.back().step == now();
  }

  void judge_good_connection() {
    if (!good_connection_) return;
    judgement_.cover("SND-7");
    if (const auto entity = first_wrong(true)) {
      const bool unsent_zeros = !held_.contains(*entity) && step().world.at(*entity) == Record{};
      fail("SND-7", entity, "the receiver does not hold what the sender has",
           unsent_zeros ? Suspects{"sender-starts-from-zeros"} : Suspects{});
    }
    for (const auto& [entity, record] : step().world) {
      const Record* before = now() == 0 ? nullptr : log_.record_at(now() - 1, entity);
      if (before != nullptr && *before == record && sent_now(entity)) {
        fail("SND-7", entity, "its record is unchanged, but sent again",
             {"sender-resends-unchanged"});
      }
    }
  }

  void judge_resending() {
    for (const auto& [entity, current] : step().world) {
      const Record& record = current;
      const auto found = log_.sent.find(entity);
      const auto any_sent = [&](auto condition) {
        return found != log_.sent.end() &&
               std::any_of(found->second.rbegin(), found->second.rend(), condition);
      };
      const bool settled = any_sent([&](const SentRecord& sent) {
        return sent.step == now()
                   ? sent.record == record
                   : log_.steps[sent.step].acknowledged && look_alike(sent.record, record);
      });
      judgement_.cover_if(everything_fits_, "SND-8");
      int& waited = waiting_[entity];
      waited = everything_fits_ && !settled ? waited + 1 : 0;
      if (waited >= kPatienceSteps)
        fail("SND-8", entity, "its record is not acknowledged, and was not sent for 20 steps");
    }
  }

  void judge_convergence() {
    const bool catching_up = step().bits + record_bits(table()) + 64 > kBudgetBits;
    if (quiet_steps_ < kPatienceSteps || catching_up) return;
    judgement_.cover("SND-9");
    const std::optional<Entity> entity = first_wrong(false);
    if (!entity) return;
    const Record* record = log_.record_at(now(), *entity);
    const auto found = log_.sent.find(*entity);
    Suspects suspects;
    if (record == nullptr) {
      if (last_overflow_ && !log_.steps[*last_overflow_].removals.empty())
        suspects.emplace_back("sender-drops-unlisted-removals");
    } else if (found != log_.sent.end()) {
      const auto is_old_news = [&](const SentRecord& sent) {
        return sent.record == *record && log_.steps[sent.step].acknowledged;
      };
      if (look_alike(held_[*entity], *record)) suspects.emplace_back("sender-compares-hashes");
      if (std::any_of(found->second.begin(), found->second.end(), is_old_news))
        suspects.emplace_back("sender-trusts-old-ack");
    }
    fail("SND-9", entity,
         record == nullptr ? "after 20 quiet steps the receiver still shows it"
                           : "after 20 quiet steps the receiver still lacks its current pose",
         suspects);
  }

  const op::Send& request_;
  Replicator replicator_;
  Judgement& judgement_;
  SenderLog log_;
  std::map<Entity, Record> held_;       // by a receiver that got every snapshot
  std::map<Entity, std::size_t> owed_;  // removals, and the step at which each entity went
  std::map<Entity, int> waiting_;
  std::map<Record, Word> hashes_;
  std::optional<std::size_t> last_overflow_;  // the last step at which the removals did not fit
  bool everything_fits_ = true;
  bool good_connection_ = true;
  int quiet_steps_ = 0;
};

}  // namespace

void judge_answer(const Answered<op::Send>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!both_accept(answered, "SND-1", judgement)) return;
  SenderJudge judge(request, judgement);
  for (std::size_t i = 0; i < request.steps.size(); ++i) {
    if (!judge.judge_step(request.steps[i], got->snapshots[i])) break;
  }
}

}  // namespace posewire::suite
