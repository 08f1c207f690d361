#include "trace/receiver_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "protocol/game_reference.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/to_json.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kSnapshotsInARun = 512;
// Each step of a reply lists all that the receiver holds.
constexpr std::size_t kReplyBytesOfARun = 4'000'000;
constexpr int kShrinkingAttempts = 400;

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

ReceiverCheck::Attempt ReceiverCheck::attempt(std::vector<Bytes> snapshots) {
  op::MixedReceive mixed{{}, snapshots};
  op::Receive poses{{}, {}, snapshots};
  for (const GameType& type : types_.by_index) {
    const bool is_poses = mixed.types.size() == poses_alone_;
    mixed.types.push_back({type.name, type.lanes});
    if (is_poses && type.table) poses.widths = widths_of(*type.table);
    if (!is_poses) poses.names.push_back(type.name);
  }
  const Request request = poses_alone_ ? Request(std::move(poses)) : Request(std::move(mixed));
  Attempt made{std::move(snapshots), {request, subject_.ask(request), reference_answer(request)}};
  if (made.exchange.reply.status != Status::skipped) made.judgement = judge(made.exchange);
  return made;
}

void ReceiverCheck::ask(std::size_t connection, const Run& run) {
  std::vector<Bytes> snapshots = opening_of(run);
  const std::size_t opening = snapshots.size();
  snapshots.insert(snapshots.end(), run.snapshots.begin(), run.snapshots.end());
  Attempt wrong = attempt(snapshots);
  if (wrong.exchange.reply.status == Status::skipped) return;
  if (!wrong.differs()) {
    outcome_.agreed += run.snapshots.size();
    return;
  }
  // Halving finds it even if the receiver crashes, and so answers no step.
  std::size_t right = opening;
  bool exact = true;
  while (wrong.snapshots.size() - right > 1 && exact) {
    const std::size_t middle = (right + wrong.snapshots.size()) / 2;
    Attempt shorter =
        attempt({snapshots.begin(), snapshots.begin() + static_cast<std::ptrdiff_t>(middle)});
    exact = shorter.exchange.reply.status != Status::skipped;
    if (shorter.differs()) {
      wrong = std::move(shorter);
    } else if (exact) {
      right = middle;
    }
  }
  outcome_.agreed += right - opening;
  const std::uint64_t packet = run.packets[wrong.snapshots.size() - opening - 1];
  if (outcome_.difference && outcome_.difference->packet < packet) return;
  outcome_.difference = {connection, packet, exact};
  wrong_ = std::move(wrong);
}

// Then no earlier snapshot needs another, and each can be dropped alone.
std::vector<Bytes> ReceiverCheck::with_earlier_records_whole(
    const std::vector<Bytes>& snapshots) const {
  SnapshotParser parser(types_.lanes());
  TracedConnection unused;
  Follower follower(types_, parser, unused, std::nullopt);
  std::vector<Bytes> rewritten = snapshots;
  for (std::size_t i = 0; i + 1 < snapshots.size(); ++i) {
    const ParsedSnapshot* const parsed = follower.receive(0, 0, snapshots[i]).parsed;
    if (parsed == nullptr) continue;
    MixedSnapshot whole{parsed->tick, parsed->removals};
    for (const ParsedEntry& entry : parsed->entries) {
      whole.entries.push_back(whole_entry({entry.entity, entry.wire_index}, parsed->tick,
                                          entry.captured, parsed->values_of(entry)));
    }
    rewritten[i] = snapshot_bytes(parser.types(), whole);
  }
  return rewritten;
}

void ReceiverCheck::shrink(Attempt& wrong) {
  const Rule rule = wrong.judgement.findings()[0].rule;
  int attempts_left = wrong.exchange.reply.timed_out ? 0 : kShrinkingAttempts;
  const auto try_instead = [&](std::vector<Bytes> snapshots) {
    if (attempts_left-- <= 0) return false;
    Attempt smaller = attempt(std::move(snapshots));
    if (!smaller.judgement.broke(rule)) return false;
    wrong = std::move(smaller);
    return true;
  };
  const auto drop_snapshots = [&] {
    for (auto size = static_cast<std::ptrdiff_t>(std::bit_floor(wrong.snapshots.size())); size > 0;
         size /= 2) {
      for (std::ptrdiff_t start = 0;
           start + size < std::ssize(wrong.snapshots) && attempts_left > 0;) {
        std::vector<Bytes> fewer = wrong.snapshots;
        fewer.erase(fewer.begin() + start, fewer.begin() + start + size);
        if (!try_instead(std::move(fewer))) start += size;
      }
    }
  };
  SnapshotParser parser(types_.lanes());
  const auto drop_entries = [&](std::size_t index) {
    if (parser.parse(wrong.snapshots[index]).ending == SnapshotEnd::fault) return;
    for (std::size_t entry = parser.parse(wrong.snapshots[index]).entries.size();
         entry-- > 0 && attempts_left > 0;) {
      std::vector<Bytes> fewer = wrong.snapshots;
      fewer[index] = with_entries(wrong.snapshots[index], parser.parse(wrong.snapshots[index]),
                                  [&](std::size_t i) { return i != entry; });
      try_instead(std::move(fewer));
    }
  };
  try_instead(with_earlier_records_whole(wrong.snapshots));
  drop_entries(wrong.snapshots.size() - 1);
  drop_snapshots();
  for (std::size_t index = wrong.snapshots.size() - 1; index-- > 0;) drop_entries(index);
  drop_snapshots();
}

ReceiverOutcome ReceiverCheck::finish() {
  for (const auto& [connection, run] : runs_) {
    if (!run.snapshots.empty()) ask(connection, run);
  }
  if (!wrong_ || !outcome_.difference) return outcome_;
  shrink(*wrong_);
  const Finding& finding = wrong_->judgement.findings()[0];
  ReceiverOutcome::Difference& difference = *outcome_.difference;
  difference.rule = finding.rule.id();
  difference.lines = {fmt::format("{}: {}", finding.rule.id(), finding.rule.sentence()),
                      fmt::format("shrunk to {}: {}", counted(wrong_->snapshots.size(), "snapshot"),
                                  finding.account.where)};
  difference.lines.insert(difference.lines.end(), finding.account.lines.begin(),
                          finding.account.lines.end());
  difference.recording = recording_line(wrong_->exchange.request, wrong_->exchange.reply);
  return outcome_;
}

}  // namespace posewire::suite
