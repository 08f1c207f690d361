#include <fmt/format.h>

#include <algorithm>

#include "judges/bits.hpp"
#include "judges/chapters.hpp"
#include "judges/sender_judge.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// For the record that was logged last. A delta that is rightly made, but from another record than
// the one that it names, is the sender's fault and not the delta codec's.
std::optional<std::string> other_baseline_of(const Life& life, const Record& record,
                                             const Delta& delta) {
  const Tick named = life.sent.back().baseline.value();
  const std::size_t recent = std::min<std::size_t>(life.sent.size() - 1, 2 * kHistoryLength);
  for (const SentRecord& old : std::span(life.sent).last(recent + 1).first(recent)) {
    if (old.captured != named && make_delta(old.version.record, record) == delta)
      return fmt::format("its delta is the one from the record of tick {}, but names tick {}",
                         old.captured, named);
  }
  return std::nullopt;
}

}  // namespace

bool SenderJudge::judge_step(const SendStep& next, const std::optional<Bytes>& bytes) {
  log_.begin(next);
  carries_a_record_ = false;
  if (bytes && !judge_snapshot(*bytes)) return false;
  judge_delivery();
  return true;
}

void SenderJudge::fail(Rule rule, const Life* life, const std::string& what) {
  if (judgement_.broke(rule)) return;
  const auto steps = request_.steps.begin();
  const Request so_far = op::Send{
      request_.widths, request_.names, {steps, steps + std::ssize(log_.steps)}, request_.budget};
  Message message{fmt::format("{}, tick {}", describe(so_far), step().tick)};
  if (life != nullptr) {
    message.where += fmt::format(", entity {}", life->entity);
    message.entity = life->entity;
  }
  message.step = log_.now();
  message.lines.push_back(what);
  judgement_.add({rule, message, so_far});
}

bool SenderJudge::judge_snapshot(const Bytes& bytes) {
  judgement_.cover({"SND-1", "SND-2", "BIT-2", "BIT-5"});
  BitReader reader(bytes);
  const Result<Snapshot> snapshot = read_snapshot(reader, log_.replicator);
  if (!snapshot) {
    fail("SND-1", nullptr, "it does not parse: " + describe(snapshot.error()));
    return false;
  }
  if (snapshot->tick != step().tick) {
    fail("SND-1", nullptr, difference("tick", step().tick, snapshot->tick));
    return false;
  }
  step().bits = reader.bits_read();
  if (const std::size_t most = log_.budget_bits / 8 + 1; bytes.size() > most) {
    fail("SND-1", nullptr,
         difference("bytes", fmt::format("at most {}", most), std::to_string(bytes.size())) +
             (request_.budget ? "" : "   (if the game's budget is not 1,200, use --budget)"));
  }
  for (const std::string& fault : padding_faults(bytes, step().bits)) fail("BIT-2", nullptr, fault);
  for (const Entity entity : snapshot->removals) {
    step().removals.insert(entity);
    const auto found = log_.lives.find(entity);
    if (found == log_.lives.end()) continue;
    found->second.held = false;
    held_.erase(entity);
    if (log_.is_live(found->second))
      fail("SND-2", &found->second, "it is live, but listed as removed");
  }
  for (const SnapshotRecord& record : snapshot->records) {
    if (!judge_record(record, capture_tick(*snapshot, record))) return false;
  }
  // Last, because a varint with a wrong value may look like a long spelling.
  BitWriter shortest;
  write_snapshot(shortest, log_.replicator, *snapshot);
  if (shortest.bits_written() != step().bits)
    fail("BIT-5", nullptr, difference("bits", shortest.bits_written(), step().bits));
  return true;
}

bool SenderJudge::judge_record(const SnapshotRecord& entry, Tick captured) {
  Life& life = log_.lives[entry.entity];
  life.entity = entry.entity;
  const std::optional<std::size_t> at = log_.step_at(captured);
  const Version* truth = at ? life.at(*at) : nullptr;
  SentRecord sent{log_.now(), captured};
  Record& record = sent.version.record;
  Delta least;
  const auto* against = std::get_if<BaselineDelta>(&entry.body);
  if (against == nullptr) {
    record = std::get<Record>(entry.body);
  } else {
    sent.baseline = captured - against->distance;
    const auto baseline =
        std::find_if(life.sent.rbegin(), life.sent.rend(),
                     [&](const SentRecord& old) { return old.captured == *sent.baseline; });
    if (baseline == life.sent.rend()) {
      fail("SND-3", &life,
           fmt::format("a delta names tick {}, for which no record was sent", *sent.baseline));
      return false;
    }
    record = apply_delta(baseline->version.record, against->delta);
    least = make_delta(baseline->version.record, record);
  }
  const bool right = truth != nullptr && truth->record == record;
  if (right) sent.version = *truth;
  life.sent.push_back(sent);
  life.held = carries_a_record_ = true;
  held_.insert(life.entity);

  if (against != nullptr) judge_delta(life, against->delta);
  if (against != nullptr && right) judge_flags(life, against->delta, least);
  if (!log_.is_live(life)) {
    fail("SND-2", &life, "it is not live, but gets a record");
  } else if (truth == nullptr) {
    fail("SND-2", &life, fmt::format("it was not live at the capture tick, {}", captured));
  } else if (!right) {
    Message lanes;
    compare_records(lanes, table(), truth->record, record);
    const std::optional<std::string> mix_up =
        against == nullptr ? std::nullopt : other_baseline_of(life, truth->record, against->delta);
    fail("SND-2", &life,
         fmt::format("not its record at tick {}: {}{}", captured, lanes.lines[0],
                     mix_up ? "; " + *mix_up : ""));
  } else {
    judge_choice(life);
    return true;
  }
  return false;
}

// These three are for the record that was logged last.
void SenderJudge::judge_delta(const Life& life, const Delta& delta) {
  judgement_.cover({"SND-3", "SND-4"});
  const Tick baseline = life.sent.back().baseline.value();
  bool acknowledged = false;
  bool recent = false;
  for (std::size_t back = 1; back < life.sent.size() && !acknowledged; ++back) {
    const SentRecord& old = life.sent[life.sent.size() - 1 - back];
    if (old.captured != baseline) continue;
    acknowledged = log_.is_acknowledged(old);
    recent = recent || back <= kHistoryLength;
  }
  if (!acknowledged || !recent) {
    fail("SND-3", &life,
         fmt::format("its baseline, of tick {}, is not {}", baseline,
                     acknowledged ? "among the last 16 records" : "acknowledged"));
  }
  if (const int bits = delta_bits(table(), delta); bits >= record_bits(table())) {
    fail("SND-4", &life,
         fmt::format("the delta has {} bits, and the record {}", bits, record_bits(table())));
  }
}

void SenderJudge::judge_flags(const Life& life, const Delta& sent, const Delta& least) {
  judgement_.cover("DEL-1");
  const auto lane = std::mismatch(sent.begin(), sent.end(), least.begin()).first - sent.begin();
  if (lane == kLanes) return;
  if (const std::optional<std::string> mix_up =
          other_baseline_of(life, life.sent.back().version.record, sent))
    return fail("SND-3", &life, *mix_up);
  fail("DEL-1", &life,
       fmt::format("its delta flags {}, which is as in the baseline",
                   lane == 0 ? "the count" : fmt::format("slot {}", lane - 1)));
}

void SenderJudge::judge_choice(const Life& life) {
  const std::size_t now = log_.now();
  const auto previous =
      std::find_if(life.sent.rbegin(), life.sent.rend(), [&](const SentRecord& old) {
        return old.step + 1 < now || (old.step + 1 == now && old.captured + 1 == step().tick);
      });
  if (previous == life.sent.rend() || previous->step + 1 != now || !log_.is_acknowledged(*previous))
    return;
  const auto bits_to = [&](const Version& version) {
    return delta_bits(table(), make_delta(previous->version.record, version.record));
  };
  const int bits = std::max(bits_to(life.sent.back().version), bits_to(life.versions.back()));
  if (bits >= record_bits(table())) return;
  judgement_.cover("SND-5");
  if (life.sent.back().baseline) return;
  fail("SND-5", &life,
       fmt::format("a delta from the last tick has {} bits, and the record {}", bits,
                   record_bits(table())));
}

void judge_answer(const Answered<op::Send>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!both_accept(answered, "SND-1", judgement)) return;
  SenderJudge judge(request, judgement);
  for (std::size_t i = 0; i < request.steps.size(); ++i) {
    if (!judge.judge_step(request.steps[i], got->snapshots[i])) break;
  }
}

}  // namespace posewire::suite
