#include <fmt/format.h>

#include <algorithm>

#include "judges/sender_judge.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kPatienceSteps = 20;

}  // namespace

void SenderJudge::judge_delivery() {
  if (!log_.removals_fit()) last_overflow_ = log_.now();
  everything_fits_ = log_.everything_fits();
  has_room_ = log_.has_room();
  good_connection_ = good_connection_ && log_.last_was_acknowledged && everything_fits_;
  const bool quiet = log_.now() > 0 && log_.last_was_acknowledged && !log_.entities_changed &&
                     !log_.records_changed;
  quiet_steps_ = quiet ? quiet_steps_ + 1 : 0;
  quiet_steps_with_room_ = quiet ? quiet_steps_with_room_ + (has_room_ ? 1 : 0) : 0;

  judge_removals();
  judge_good_connection();
  judge_resending();
  judge_convergence();
  judge_progress();
  judge_arrival();
  judge_fairness();
}

void SenderJudge::judge_removals() {
  for (const auto& [entity, since] : log_.owed) {
    if (last_overflow_ && *last_overflow_ >= since) continue;
    judgement_.cover("SND-6");
    if (step().removals.contains(entity)) continue;
    fail(
        "SND-6", &log_.lives.at(entity),
        fmt::format("its removal is owed, but is not among the {} listed", step().removals.size()));
  }
}

const Life* SenderJudge::first_wrong(bool forgive_hashes) {
  for (Life* life : log_.live) {
    if (!life->held) return life;
    Version& held = life->sent.back().version;
    Version& current = life->versions.back();
    if (held.record == current.record ||
        to_pose(table(), held.record) == to_pose(table(), current.record))
      continue;
    if (!forgive_hashes || !log_.look_alike(held, current)) return life;
  }
  for (const Entity entity : held_) {
    if (const Life& life = log_.lives.at(entity); !log_.is_live(life)) return &life;
  }
  return nullptr;
}

void SenderJudge::judge_good_connection() {
  if (!good_connection_) return;
  judgement_.cover("SND-7");
  if (const Life* life = first_wrong(true)) {
    fail("SND-7", life,
         fmt::format("the receiver does not hold what the sender has{}",
                     request_.budget || !carries_a_record_
                         ? ""
                         : " (if the game's budget is not 1,200, use --budget)"));
  }
  for (const Life* life : log_.live) {
    if (life->versions.back().since < log_.now() && life->sent_at(log_.now()))
      fail("SND-7", life, "its record is unchanged, but sent again");
  }
}

void SenderJudge::judge_resending() {
  for (Life* life : log_.live) {
    Version& current = life->versions.back();
    const auto settles = [&](SentRecord& sent) {
      return sent.step == log_.now()
                 ? sent.version.record == current.record
                 : log_.is_acknowledged(sent) && log_.look_alike(sent.version, current);
    };
    judgement_.cover_if(everything_fits_, "SND-8");
    const bool waits =
        everything_fits_ && std::none_of(life->sent.rbegin(), life->sent.rend(), settles);
    life->steps_unsettled = waits ? life->steps_unsettled + 1 : 0;
    if (life->steps_unsettled >= static_cast<int>(kPatienceSteps))
      fail("SND-8", life, "its record is not acknowledged, and was not sent for 20 steps");
  }
}

void SenderJudge::judge_convergence() {
  const bool catching_up = step().bits + record_bits(table()) + 64 > log_.budget_bits;
  if (quiet_steps_ < kPatienceSteps || catching_up) return;
  judgement_.cover("SND-9");
  if (const Life* life = first_wrong(false)) {
    fail("SND-9", life,
         log_.is_live(*life) ? "after 20 quiet steps the receiver still lacks its current pose"
                             : "after 20 quiet steps the receiver still shows it");
  }
}

// Whether its record equals none that was sent before this step.
bool SenderJudge::is_news(Life& life) const {
  return std::none_of(life.sent.rbegin(), life.sent.rend(), [&](SentRecord& sent) {
    return sent.step < log_.now() && log_.look_alike(sent.version, life.versions.back());
  });
}

void SenderJudge::judge_progress() {
  if (!has_room_ || (carries_a_record_ && judgement_.covered().test(Rule("SND-10").index())))
    return;
  const auto waiting =
      std::find_if(log_.live.begin(), log_.live.end(), [&](Life* life) { return is_news(*life); });
  if (waiting == log_.live.end()) return;
  judgement_.cover("SND-10");
  if (carries_a_record_) return;
  fail("SND-10", *waiting,
       fmt::format("its record was never sent and there is room for it, but no record of any of "
                   "the {} live entities is sent",
                   log_.live.size()));
}

// A record that was acknowledged counts, unless the sender was since told in good time that
// another had replaced it. That leaves SND-9's first way to miss advisory.
bool SenderJudge::has_arrived(Life& life) const {
  std::optional<std::size_t> confirmed;
  std::size_t replaced = 0;
  for (SentRecord& sent : life.sent) {
    const LoggedStep& carrier = log_.steps[sent.step];
    if (!log_.look_alike(sent.version, life.versions.back())) {
      if (carrier.first_acknowledged == sent.step + 1) replaced = sent.step + 1;
    } else if (sent.step == log_.now() || carrier.last_acknowledged) {
      confirmed = std::max(confirmed.value_or(0), carrier.last_acknowledged.value_or(log_.now()));
    }
  }
  return confirmed && *confirmed >= replaced;
}

void SenderJudge::judge_arrival() {
  const std::size_t allowed = std::max(kPatienceSteps, log_.live.size());
  if (quiet_steps_with_room_ != allowed) return;
  judgement_.cover("SND-11");
  for (Life* life : log_.live) {
    if (has_arrived(*life)) continue;
    fail("SND-11", life,
         fmt::format("after {} quiet steps with {} live entities, its record has not arrived",
                     allowed, log_.live.size()));
  }
}

void SenderJudge::judge_fairness() {
  const std::size_t allowed = std::max(kPatienceSteps, log_.live.size());
  for (Life* life : log_.live) {
    if (log_.entities_changed || life->sent_at(log_.now()) || !is_news(*life)) {
      life->steps_passed_over = 0;
    } else if (has_room_ && ++life->steps_passed_over >= static_cast<int>(allowed)) {
      fail("SND-12", life, fmt::format("it has had news for {} steps, and no record", allowed));
    }
  }
  steps_with_the_same_entities_ = log_.entities_changed ? 0 : steps_with_the_same_entities_ + 1;
  judgement_.cover_if(steps_with_the_same_entities_ >= allowed, "SND-12");
}

}  // namespace posewire::suite
