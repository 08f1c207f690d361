#include <map>

#include "posewire/receiver.hpp"
#include "posewire/sender.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// The same reply in floats is over four times as long, and must still fit in a line.
constexpr std::size_t kMaxListedBytes = 13'000'000;
constexpr std::size_t kBytesOfAPose = 260;
constexpr std::size_t kBytesAroundARecord = 56;

// `list` fills in what the receiver holds, and gives about the bytes that this takes as JSON.
template <class Results>
Reply fed(auto& receiver, const auto& request, auto list) {
  Results result;
  std::size_t listed_bytes = 0;
  for (const Bytes& snapshot : request.snapshots) {
    const Result<Reception> reception = receiver.receive(snapshot);
    auto& step = result.steps.emplace_back();
    if (!reception) {
      // Without a rule, it is this receiver's own limit and not the format's refusal.
      if (reception.error().rule.empty()) return {Status::error, reception.error().reason};
      step.outcome = StepOutcome::refused;
      if (request.feed_on.value_or(false)) continue;
      break;
    }
    step.outcome = *reception == Reception::stale ? StepOutcome::stale : StepOutcome::applied;
    listed_bytes += list(step);
    if (listed_bytes > kMaxListedBytes)
      return {Status::error, "the reply would be longer than the limit of 13 MB"};
  }
  return result;
}

}  // namespace

Reply reference_connection(const op::Receive& request) {
  Receiver receiver(replicator_of(request.widths, request.names), kMaxListedBytes / kBytesOfAPose);
  return fed<op::Receive::Result>(receiver, request, [&](ReceiveStep& step) {
    for (const auto& [entity, pose] : receiver.poses()) step.poses.push_back({entity, pose});
    return step.poses.size() * kBytesOfAPose;
  });
}

Reply reference_connection(const op::MixedReceive& request) {
  const TypeLanes types = lanes_by_index(request.types);
  MixedReceiver receiver(types);
  return fed<op::MixedReceive::Result>(receiver, request, [&](MixedStep& step) {
    std::size_t bytes = 0;
    for (const auto& [key, values] : receiver.records()) {
      step.records.push_back({key.first, key.second, values_bytes(types[key.second], values)});
      bytes += kBytesAroundARecord + 2 * step.records.back().bytes.size();
    }
    return bytes;
  });
}

Reply reference_connection(const op::Send& request) {
  Sender sender(replicator_of(request.widths, request.names), request.budget_bits());
  op::Send::Result result;
  for (const SendStep& step : request.steps) {
    for (const Tick tick : step.acks) sender.acknowledge(tick);
    std::map<Entity, Pose> world;
    for (const EntityPose& each : step.poses) world[each.entity] = each.pose;
    result.snapshots.push_back(sender.send(step.tick, world));
  }
  return result;
}

}  // namespace posewire::suite
