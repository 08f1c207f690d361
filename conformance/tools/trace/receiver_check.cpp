#include "trace/receiver_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"
#include "judges/geometry.hpp"
#include "judges/listed.hpp"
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

// Empty if no slot is visibly off.
std::string fold_in(const GameType& type, const Values& right, const RecordInHand& own) {
  if (!type.table || !own.rotations) return {};
  const Rotations expected = rotations_of(*type.table, right);
  double most = 0;
  std::size_t worst = 0;
  for (std::size_t slot = 0; slot < std::min(expected.size(), own.rotations->size()); ++slot) {
    const double degrees =
        degrees_between(to_doubles(expected[slot]), to_doubles((*own.rotations)[slot]));
    if (degrees > most) std::tie(most, worst) = std::pair(degrees, slot);
  }
  return most < 0.05 ? ""
                     : fmt::format("{} is {:.1f} degrees off", type.name_of_lane(worst + 1), most);
}

}  // namespace

ReceiverCheck::ReceiverCheck(Subject& subject, GameTypes types, const TraceOptions& options,
                             Level level)
    : subject_(subject), types_(std::move(types)), options_(options), level_(level) {
  if (!subject.offers("mixed_receive") && subject.offers("receive")) poses_alone_ = types_.poses();
  outcome_.codec = subject.hello().name;
  outcome_.poses_alone = poses_alone_.has_value();
  outcome_.has_receiver = subject.offers("mixed_receive") || poses_alone_;
  if (outcome_.has_receiver || offers_any_decoding(subject)) return;
  throw InputError(
      "the adapter offers nothing that reads this registry's snapshots: `mixed_receive`, "
      "`receive`, "
      "`decode`, `widen`, `unpack`, `apply` or `transform_decode`");
}

// Without the entries that the receiver could only refuse.
Bytes ReceiverCheck::readable_part(const FollowedSnapshot& snapshot, Run& run) const {
  if (snapshot.parsed == nullptr) return {snapshot.bytes.begin(), snapshot.bytes.end()};
  const std::vector<ParsedEntry>& entries = snapshot.parsed->entries;
  const auto keeps = [&](std::size_t i) {
    return entries[i].rebuilt && options_.concerns(entries[i].entity) &&
           (!poses_alone_ || entries[i].wire_index == poses_alone_);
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

// A receiver shows only the last record that a snapshot has for an entity and type.
void ReceiverCheck::note_carried(const ParsedSnapshot& snapshot, Run& run) const {
  std::map<RecordKey, Values> last;
  for (const ParsedEntry& entry : snapshot.entries) {
    const GameType& type = types_.by_index[entry.wire_index];
    if (entry.rebuilt && options_.concerns(entry.entity) && (type.table || type.axes))
      last[{entry.entity, entry.wire_index}] = snapshot.values_of(entry);
  }
  const std::size_t first = run.carried.size();
  for (const auto& [key, values] : last)
    run.carried.push_back(
        {run.snapshots.size(), key, values, {&types_.by_index[key.second], values}});
  // Of two differences in one snapshot, the pose's is told.
  std::stable_partition(run.carried.begin() + static_cast<std::ptrdiff_t>(first), run.carried.end(),
                        [](const Carried& each) { return each.own.type->table.has_value(); });
}

void ReceiverCheck::on_snapshot(const Delivered& delivered) {
  if (wrong_ && !on_pose) return;
  const std::size_t connection = delivered.connection.number;
  Run& run = runs_[connection];
  if (delivered.snapshot.parsed != nullptr) note_carried(*delivered.snapshot.parsed, run);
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

void ReceiverCheck::on_resume(const TracedConnection& connection, const Follower& follower) {
  runs_[connection.number] = {follower.remembered(), follower.last_applied()};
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

JudgedAnswer ReceiverCheck::attempt_with(std::span<const Bytes> snapshots) {
  op::MixedReceive mixed{{}, {snapshots.begin(), snapshots.end()}};
  op::Receive poses{{}, {}, mixed.snapshots};
  for (const GameType& type : types_.by_index) {
    const bool is_poses = mixed.types.size() == poses_alone_;
    mixed.types.push_back({type.name, type.lanes});
    if (is_poses && type.table) poses.widths = widths_of(*type.table);
    if (!is_poses) poses.names.push_back(type.name);
  }
  return {subject_.exchange(poses_alone_ ? Request(std::move(poses)) : Request(std::move(mixed))),
          level_};
}

void ReceiverCheck::take_held(const Reply& reply, std::size_t opening, Run& run) const {
  for (Carried& each : run.carried) {
    if (poses_alone_ && each.key.second != poses_alone_) continue;
    const std::size_t step = opening + each.step;
    Listed listed;
    if (reply.ok() && poses_alone_ && step < reply.of<op::Receive>().steps.size()) {
      for (const HeldPose& held : reply.of<op::Receive>().steps[step].poses) {
        if (held.entity == each.key.first) listed.pose = &held;
      }
    } else if (reply.ok() && !poses_alone_ && step < reply.of<op::MixedReceive>().steps.size()) {
      for (const HeldRecord& held : reply.of<op::MixedReceive>().steps[step].records) {
        if (held.key() == each.key) listed.record = &held;
      }
    }
    each.is_held = each.own.is_tested = listed.pose != nullptr || listed.record != nullptr;
    if (!each.is_held) continue;
    each.own.values = values_in(*each.own.type, listed, each.right);
    each.own.is_in_floats = listed.is_in_floats();
    if (listed.rotations() != nullptr) each.own.rotations = *listed.rotations();
  }
}

void ReceiverCheck::note_difference(ReceiverOutcome::Difference difference, JudgedAnswer wrong) {
  if (outcome_.difference && outcome_.difference->packet <= difference.packet) return;
  outcome_.difference = std::move(difference);
  wrong_ = std::move(wrong);
}

void ReceiverCheck::ask_receiver(std::size_t connection, Run& run) {
  std::vector<Bytes> snapshots = opening_of(run);
  const std::size_t opening = snapshots.size();
  snapshots.insert(snapshots.end(), run.snapshots.begin(), run.snapshots.end());
  JudgedAnswer wrong = attempt_with(snapshots);
  take_held(wrong.exchange.reply, opening, run);
  if (!wrong.finding || (outcome_.difference && outcome_.difference->packet < run.packets[0]))
    return;
  // Halving finds it even if the receiver crashes, and so answers no step.
  std::size_t right = opening;
  std::size_t least_wrong = snapshots.size();
  bool exact = true;
  while (least_wrong - right > 1 && exact) {
    const std::size_t middle = (right + least_wrong) / 2;
    JudgedAnswer shorter = attempt_with(std::span(snapshots).first(middle));
    exact = shorter.exchange.reply.status != Status::skipped;
    if (shorter.finding) {
      wrong = std::move(shorter);
      least_wrong = middle;
    } else if (exact) {
      right = middle;
    }
  }
  const std::optional<Entity> entity = wrong.finding.value().message.entity;
  note_difference({connection, run.packets[least_wrong - opening - 1], exact, entity},
                  std::move(wrong));
}

void ReceiverCheck::ask(std::size_t connection, Run& run) {
  if (outcome_.has_receiver) ask_receiver(connection, run);
  std::vector<RecordInHand*> held;
  for (Carried& each : run.carried) {
    if (each.is_held) held.push_back(&each.own);
  }
  decode_with(subject_, level_, held);
  for (Carried& each : run.carried) {
    const std::uint64_t packet = run.packets[each.step];
    const Entity entity = each.key.first;
    if (each.own.wrong) note_difference({connection, packet, true, entity}, *each.own.wrong);
    if (on_pose && each.own.rotations) on_pose(packet, entity, *each.own.rotations);
    auto& difference = outcome_.difference;
    if (!difference || packet < difference->packet) {
      ReceiverOutcome::Tested& tested = each.own.type->table ? outcome_.poses : outcome_.transforms;
      tested.records += each.own.is_tested ? 1 : 0;
      tested.in_floats += each.own.is_in_floats ? 1 : 0;
    } else if (packet == difference->packet && entity == difference->entity) {
      if (const std::string fold = fold_in(*each.own.type, each.right, each.own); !fold.empty())
        difference->lines = {fmt::format("in the pose of entity {}, {}", entity, fold)};
    }
  }
  outcome_.agreed += std::ranges::count_if(run.packets, [&](std::uint64_t packet) {
    return !outcome_.difference || packet < outcome_.difference->packet;
  });
}

void ReceiverCheck::shrink(JudgedAnswer& wrong) {
  const Rule rule = wrong.finding.value().rule;
  std::size_t allowance = wrong.exchange.reply.timed_out ? 0 : kShrinkingAllowance;
  const auto still_fails = [&](const Request& request) {
    JudgedAnswer smaller(subject_.exchange(request), level_);
    if (smaller.exchange.reply.status == Status::broken)
      allowance -= std::min(allowance, kCostOfACrash);
    if (!smaller.finding || smaller.finding->rule != rule) return false;
    wrong = std::move(smaller);
    return true;
  };
  shrunk(Request(wrong.exchange.request), still_fails, allowance);
}

ReceiverOutcome ReceiverCheck::finish() {
  for (auto& [connection, run] : runs_) {
    if (!run.snapshots.empty()) ask(connection, run);
  }
  if (!wrong_ || !outcome_.difference) return outcome_;
  shrink(*wrong_);
  const auto& [request, reply, expected, lacking] = wrong_->exchange;
  const Finding& finding = wrong_->finding.value();
  ReceiverOutcome::Difference& difference = *outcome_.difference;
  difference.rule = finding.rule;
  std::vector<std::string>& lines = difference.lines;
  lines.push_back(fmt::format("{}: {}", finding.rule.id(), finding.rule.sentence()));
  lines.push_back(
      fmt::format("shrunk to {}{}",
                  is_script(request) ? counted(ticks_in(request).size(), "snapshot") + ": " : "",
                  finding.message.where));
  lines.insert(lines.end(), finding.message.lines.begin(), finding.message.lines.end());
  difference.recording = recording_line(request, reply);
  return outcome_;
}

}  // namespace posewire::suite
