#include "trace/receiver_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/to_json.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kSnapshotsInARun = 512;
// Each step of a reply lists all that the receiver holds.
constexpr std::size_t kReplyBytesOfARun = 4'000'000;
constexpr std::size_t kShrinkingAllowance = 24'000'000;  // bytes of requests
constexpr std::size_t kCostOfACrash = 50'000;

// Every bit that stays is the sender's own.
Bytes with_entries(ByteSpan bytes, const ParsedSnapshot& parsed, auto keeps) {
  BitReader reader(bytes);
  BitWriter writer;
  const auto pass = [&](std::size_t bits, bool kept) {
    for (; bits > 0; bits -= std::min<std::size_t>(bits, 32)) {
      const auto count = static_cast<int>(std::min<std::size_t>(bits, 32));
      const Word piece = *reader.read(count, "entry");
      if (kept) writer.write(piece, count);
    }
  };
  pass(parsed.opening_bits, true);
  for (std::size_t i = 0; i < parsed.entries.size(); ++i) pass(parsed.entries[i].bits, keeps(i));
  writer.write(0, 1);
  return writer.bytes();
}

MixedEntry whole_entry(RecordKey key, Tick sent, Tick captured, const Values& values) {
  return {key.first, key.second, sent == captured ? std::nullopt : std::optional(sent - captured),
          values};
}

}  // namespace

ReceiverCheck::ReceiverCheck(Subject& subject, GameTypes types)
    : subject_(subject), types_(std::move(types)) {
  outcome_.codec = subject.hello().name;
  if (subject.offers(Op("mixed_receive"))) return;
  const auto poses = std::ranges::find_if(
      types_.by_index, [](const GameType& type) { return type.table.has_value(); });
  if (poses == types_.by_index.end() || !subject.offers(Op("receive"))) {
    throw InputError(
        "this needs the `mixed_receive` operation, or `receive` for the poses alone, and the "
        "adapter offers neither that this registry can use");
  }
  poses_alone_ = static_cast<Word>(poses - types_.by_index.begin());
  outcome_.poses_alone = true;
}

// Without the entries that the receiver could only refuse.
Bytes ReceiverCheck::readable_part(const FollowedSnapshot& snapshot, Run& run) const {
  if (snapshot.parsed == nullptr) return {snapshot.bytes.begin(), snapshot.bytes.end()};
  const std::vector<ParsedEntry>& entries = snapshot.parsed->entries;
  const auto keeps = [&](std::size_t i) {
    return entries[i].rebuilt && (!poses_alone_ || entries[i].wire_index == poses_alone_);
  };
  bool keeps_all = snapshot.parsed->ending != SnapshotEnd::unknown_type;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    keeps_all = keeps_all && keeps(i);
    if (!keeps(i)) continue;
    const RecordKey key = {entries[i].entity, entries[i].wire_index};
    if (entries[i].is_delta()) run.baselines.emplace(key, entries[i].baseline());
    if (run.held.insert(key).second) run.held_bytes += 64 + 11 * entries[i].lanes;
  }
  if (keeps_all) return {snapshot.bytes.begin(), snapshot.bytes.end()};
  return with_entries(snapshot.bytes, *snapshot.parsed, keeps);
}

void ReceiverCheck::on_snapshot(const Delivered& delivered) {
  if (wrong_) return;
  const std::size_t connection = delivered.connection.number;
  Run& run = runs_[connection];
  run.snapshots.push_back(readable_part(delivered.snapshot, run));
  run.packets.push_back(delivered.snapshot.packet);
  run.reply_bytes += run.held_bytes;
  // A receiver is fed nothing after a refusal.
  if (delivered.snapshot.outcome != FollowedSnapshot::Outcome::refused &&
      run.snapshots.size() < kSnapshotsInARun && run.reply_bytes < kReplyBytesOfARun)
    return;
  ask(connection, run);
  run = {delivered.follower.remembered(), delivered.follower.last_applied()};
}

std::vector<Bytes> ReceiverCheck::opening_of(const Run& run) const {
  if (!run.last_applied_before) return {};
  std::map<std::int32_t, MixedSnapshot> by_order = {{0, {*run.last_applied_before}}};
  auto wanted = run.baselines;
  for (const auto& [key, captured, sent, values] : run.before) {
    if (wanted.erase({key, captured}) == 0) continue;
    MixedSnapshot& snapshot = by_order[static_cast<std::int32_t>(sent - *run.last_applied_before)];
    snapshot.tick = sent;
    snapshot.entries.push_back(whole_entry(key, sent, captured, values));
  }
  std::vector<Bytes> snapshots;
  snapshots.reserve(by_order.size());
  for (const auto& [order, snapshot] : by_order)
    snapshots.push_back(snapshot_bytes(types_.lanes(), snapshot));
  return snapshots;
}

ReceiverCheck::Attempt ReceiverCheck::attempt_with(const std::vector<Bytes>& snapshots) {
  op::MixedReceive mixed{{}, snapshots};
  op::Receive poses{{}, {}, snapshots};
  for (const GameType& type : types_.by_index) {
    const bool is_poses = mixed.types.size() == poses_alone_;
    mixed.types.push_back({type.name, type.lanes});
    if (is_poses && type.table) poses.widths = widths_of(*type.table);
    if (!is_poses) poses.names.push_back(type.name);
  }
  return attempt(poses_alone_ ? Request(std::move(poses)) : Request(std::move(mixed)));
}

ReceiverCheck::Attempt ReceiverCheck::attempt(const Request& request) {
  Attempt made{ticks_in(request).size(), subject_.exchange(request)};
  if (made.exchange.reply.status != Status::skipped) made.judgement = judge(made.exchange);
  return made;
}

void ReceiverCheck::ask(std::size_t connection, const Run& run) {
  std::vector<Bytes> snapshots = opening_of(run);
  const std::size_t opening = snapshots.size();
  snapshots.insert(snapshots.end(), run.snapshots.begin(), run.snapshots.end());
  Attempt wrong = attempt_with(snapshots);
  if (wrong.exchange.reply.status == Status::skipped) return;
  if (!wrong.differs()) {
    outcome_.agreed += run.snapshots.size();
    return;
  }
  // Halving finds it even if the receiver crashes, and so answers no step.
  std::size_t right = opening;
  bool exact = true;
  while (wrong.snapshots - right > 1 && exact) {
    const std::size_t middle = (right + wrong.snapshots) / 2;
    Attempt shorter =
        attempt_with({snapshots.begin(), snapshots.begin() + static_cast<std::ptrdiff_t>(middle)});
    exact = shorter.exchange.reply.status != Status::skipped;
    if (shorter.differs()) {
      wrong = std::move(shorter);
    } else if (exact) {
      right = middle;
    }
  }
  outcome_.agreed += right - opening;
  const std::uint64_t packet = run.packets[wrong.snapshots - opening - 1];
  if (outcome_.difference && outcome_.difference->packet < packet) return;
  outcome_.difference = {connection, packet, exact};
  wrong_ = std::move(wrong);
}

void ReceiverCheck::shrink(Attempt& wrong) {
  const Rule rule = wrong.judgement.findings()[0].rule;
  std::size_t allowance = wrong.exchange.reply.timed_out ? 0 : kShrinkingAllowance;
  const auto still_fails = [&](const Request& request) {
    Attempt smaller = attempt(request);
    if (smaller.exchange.reply.status == Status::broken)
      allowance -= std::min(allowance, kCostOfACrash);
    if (!smaller.judgement.broke(rule)) return false;
    wrong = std::move(smaller);
    return true;
  };
  shrunk(Request(wrong.exchange.request), still_fails, allowance);
}

ReceiverOutcome ReceiverCheck::finish() {
  for (const auto& [connection, run] : runs_) {
    if (!run.snapshots.empty()) ask(connection, run);
  }
  if (!wrong_ || !outcome_.difference) return outcome_;
  shrink(*wrong_);
  const Finding& finding = wrong_->judgement.findings()[0];
  ReceiverOutcome::Difference& difference = *outcome_.difference;
  difference.rule = finding.rule;
  difference.lines = {fmt::format("{}: {}", finding.rule.id(), finding.rule.sentence()),
                      fmt::format("shrunk to {}: {}", counted(wrong_->snapshots, "snapshot"),
                                  finding.message.where)};
  difference.lines.insert(difference.lines.end(), finding.message.lines.begin(),
                          finding.message.lines.end());
  difference.recording = recording_line(wrong_->exchange.request, wrong_->exchange.reply);
  return outcome_;
}

}  // namespace posewire::suite
