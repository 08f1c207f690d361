#include "live/server_play.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "live/datagrams.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// How the acknowledgements go, for so many snapshots or seconds.
struct PlayStage {
  std::size_t snapshots = 0;
  Seconds longest;
  Seconds delay{0};
  int percent_dropped = 0;
};
constexpr auto kPlayStages = std::to_array<PlayStage>({
    {.snapshots = 30, .longest = Seconds(1.5)},
    {.snapshots = 30, .longest = Seconds(1.5), .delay = Seconds(0.2)},
    {.snapshots = 45, .longest = Seconds(2), .percent_dropped = 60},
    {.snapshots = 40, .longest = Seconds(2), .percent_dropped = 100},
    {.snapshots = 30, .longest = Seconds(1.5)},
});

// A rule that a client can see. It is tested whenever `shown_with` is, which needs the server to
// have sent something.
struct SeenRule {
  Rule rule;
  Rule shown_with;
  std::string_view needs;
  bool rests_on_ticks = false;
};
constexpr auto kSeenRules = std::to_array<SeenRule>({
    {"SND-1", "SND-1", "snapshot"},
    {"BIT-5", "SND-1", "snapshot"},
    {"SND-2", "SND-2", "record twice", true},
    {"SND-3", "SND-3", "delta", true},
    {"SND-4", "SND-3", "delta"},
    {"SND-5", "SND-5", "delta from the tick before", true},
    {"SND-6", "SND-6", "removal", true},
    {"DEL-1", "DEL-1", "delta of a pose", true},
    {"LAN-1", "LAN-1", "delta of another type", true},
    {"LAN-4", "LAN-1", "delta of another type", true},
    {"LAN-5", "LAN-1", "delta of another type", true},
    {"NET-13", "SND-1", "snapshot"},
    {"NET-14", "SND-6", "removal"},
    {"NET-15", "SND-3", "delta"},
});

}  // namespace

ServerPlay::ServerPlay(const LiveOptions& options, Line& line)
    : line_(line), tracer_(options.types, {.budget = options.budget, .any_hash = true}, {this}) {
  line.on_packet = [this](const CapturedPacket& packet) { tracer_.add(packet); };
}

void ServerPlay::on_snapshot(const Delivered& delivered) {
  ++snapshots_;
  last_applied_ = delivered.follower.last_applied();
  if (last_applied_ && delivered.snapshot.outcome != FollowedSnapshot::Outcome::refused)
    owed_.emplace_back(clock_.elapsed(), *last_applied_);
  if (delivered.snapshot.parsed == nullptr) return;
  const std::vector<Entity>& removals = delivered.snapshot.parsed->removals;
  if (first_removal_ && std::ranges::count(removals, first_removal_) == 0)
    has_stopped_a_removal_ = true;
  if (!first_removal_ && !removals.empty()) first_removal_ = removals[0];
}

void ServerPlay::acknowledge(Connection& connection) {
  if (ping_after_ && connection.has_pong_since(ping_after_->first)) {
    ++(last_applied_ == ping_after_->second ? pongs_in_time_ : pongs_late_);
    ping_after_.reset();
  }
  const PlayStage& stage = kPlayStages[stage_];
  for (; !owed_.empty() && clock_.elapsed() - owed_.front().first >= stage.delay;
       owed_.pop_front()) {
    if (random_.percent(stage.percent_dropped)) continue;
    const Tick tick = connection.tick = owed_.front().second;
    connection.send(kNewestOnlyChannel, acknowledgement_message(tick));
    if (stage.delay == Seconds(0) && !ping_after_) ping_after_ = {connection.ping(), tick};
  }
}

void ServerPlay::play(Connection& connection) {
  connection.on_turn = [&] { acknowledge(connection); };
  for (stage_ = 0; stage_ < kPlayStages.size(); ++stage_) {
    const std::size_t end = snapshots_ + kPlayStages[stage_].snapshots;
    connection.wait(kPlayStages[stage_].longest, [&] { return snapshots_ >= end; });
  }
  connection.on_turn = nullptr;
  line_.on_packet = nullptr;
}

// A capture cannot show this, since it does not say when the server had an acknowledgement.
std::string ServerPlay::problem_with_whole_records(const TracedConnection& traced) const {
  constexpr int kEnough = 20;
  if (traced.cost().delta > 0 || traced.counts.could_be_deltas < kEnough ||
      !has_stopped_a_removal_ || pongs_in_time_ < kEnough || pongs_late_ > pongs_in_time_)
    return {};
  return fmt::format(
      "it never sent a delta, though it acts on acknowledgements, they reach it within a tick, and "
      "{} "
      "would have been shorter as one",
      counted(traced.counts.could_be_deltas, "record"));
}

void ServerPlay::judge(LiveFindings& findings) {
  const Traced all = tracer_.finish();
  const TracedConnection traced = all.connections.empty() ? TracedConnection() : all.connections[0];
  const auto fault_under = [&](Rule rule) {
    return std::ranges::find_if(traced.faults, [&](const SenderFault& fault) {
      return fault.cause.value_or(fault.rule) == rule;
    });
  };
  const bool repeats_ticks = fault_under("NET-13") != traced.faults.end();
  const bool keeps_removals = fault_under("SND-6") == traced.faults.end();
  for (const auto& [rule, shown_with, needs, rests_on_ticks] : kSeenRules) {
    const std::string id = fmt::format("server/snapshots/{}", lower(rule.id()));
    const auto fault = fault_under(rule);
    const std::string whole =
        rule == Rule("SND-5") && keeps_removals ? problem_with_whole_records(traced) : "";
    if (traced.registry_in_doubt && rule == Rule("SND-1")) {
      findings.fail(
          id, rule,
          {fmt::format("{} of its {} did not parse, or left data over",
                       with_commas(traced.counts.misread), counted(snapshots_, "snapshot")),
           {"either the server breaks the rule, or the registry is not this game's"}});
    } else if (traced.registry_in_doubt) {
      findings.skip(id, rule, "its snapshots do not parse");
    } else if (repeats_ticks && rests_on_ticks) {
      findings.skip(id, rule, "it repeats ticks, so what a tick stands for is not known");
    } else if (traced.baselines_in_doubt &&
               (shown_with == Rule("DEL-1") || shown_with == Rule("LAN-1"))) {
      findings.skip(id, rule, "it breaks SND-2 or SND-3, so its baselines are not known");
    } else if (fault != traced.faults.end() && fault->may_be_a_repeat && rests_on_ticks) {
      findings.skip(id, rule,
                    "what seems to break it may follow from a repeated tick that was lost");
    } else if (fault != traced.faults.end()) {
      findings.fail(id, rule,
                    {fmt::format("{}, first in packet {}", counted(fault->count, "time"),
                                 fault->first_packet),
                     {fault->first_case}});
    } else if (2 * traced.counts.partly_read > snapshots_ &&
               (rule == Rule("SND-3") || rule == Rule("SND-6"))) {
      findings.skip(id, rule, "most of its snapshots have a type whose lanes are unknown");
    } else if (traced.tested.test(shown_with.index()) || !whole.empty()) {
      findings.judge(id, rule, whole);
    } else {
      findings.skip(id, rule, fmt::format("it sent no {}", snapshots_ == 0 ? "snapshot" : needs));
    }
  }
  std::string amount = fmt::format("It sent {}, with {}", counted(snapshots_, "snapshot"),
                                   counted(traced.cost().records(), "record"));
  if (traced.counts.partly_read > 0)
    amount += fmt::format("; {} were read only up to a type whose lanes are unknown",
                          with_commas(traced.counts.partly_read));
  findings.notes.push_back(amount + ". SND-7 to SND-12 need its world, which no client sees.");
}

}  // namespace posewire::suite
