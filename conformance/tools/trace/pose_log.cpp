#include "trace/pose_log.hpp"

#include <algorithm>
#include <utility>

#include "support/sorting.hpp"

namespace posewire::suite {

void PoseLog::on_packet(const CapturedPacket& packet, const TracedConnection* /*connection*/) {
  seconds_ = packet.seconds;
}

void PoseLog::on_resume(const TracedConnection& connection, const Follower& /*follower*/) {
  const std::size_t old = connection.resumes.value();
  first_connection_[connection.number] = first_connection_.try_emplace(old, old).first->second;
}

void PoseLog::on_snapshot(const Delivered& delivered) {
  const ParsedSnapshot* const snapshot = delivered.snapshot.parsed;
  if (snapshot == nullptr) return;
  const std::size_t connection = delivered.connection.number;
  const std::size_t player = first_connection_.try_emplace(connection, connection).first->second;
  for (const Entity entity : snapshot->removals) {
    if (const auto found = tracks_.find({entity, player}); found != tracks_.end())
      found->second.is_unbroken = false;
  }
  for (const ParsedEntry& entry : snapshot->entries) {
    if (entry.wire_index != wire_index_ || !options_.concerns(entry.entity) || is_full()) continue;
    PoseTrack& track = tracks_[{entry.entity, player}];
    track.entity = entry.entity;
    if (std::ranges::count(track.connections, connection) == 0) {
      track.connections.push_back(connection);
      track.is_unbroken = false;
    }
    const bool follows_on = std::exchange(track.is_unbroken, entry.rebuilt);
    if (!entry.rebuilt) continue;
    ++logged_;
    track.poses.push_back({delivered.snapshot.packet, seconds_, snapshot->tick, entry.captured,
                           snapshot->values_of(entry), follows_on});
  }
}

void PoseLog::add_theirs(std::uint64_t packet, Entity entity, const Rotations& rotations) {
  for (auto each = tracks_.lower_bound({entity, 0});
       each != tracks_.end() && each->first.first == entity; ++each) {
    std::vector<LoggedPose>& poses = each->second.poses;
    auto pose = std::ranges::lower_bound(poses, packet, {}, &LoggedPose::packet);
    for (; pose != poses.end() && pose->packet == packet; ++pose) pose->theirs = rotations;
  }
}

std::vector<const PoseTrack*> PoseLog::tracks(const Traced& traced) const {
  const auto is_trusted = [&](std::size_t number) {
    const auto found = std::ranges::find(traced.connections, number, &TracedConnection::number);
    return found != traced.connections.end() && found->lanes_are_trusted();
  };
  std::vector<const PoseTrack*> all;
  for (const auto& [key, track] : tracks_) {
    if (!track.poses.empty() && std::ranges::all_of(track.connections, is_trusted))
      all.push_back(&track);
  }
  sort_by_descending(all, [](const PoseTrack* track) { return track->poses.size(); });
  return all;
}

}  // namespace posewire::suite
