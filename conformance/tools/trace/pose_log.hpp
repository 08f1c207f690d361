// The poses of a capture, character by character. It grows with the capture, so it is kept only for
// a clip or a page.
#pragma once

#include "trace/tracer.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxLoggedPoses = 4'000'000;

struct LoggedPose {
  std::uint64_t packet = 0;
  double seconds = 0;
  Tick sent = 0;
  Tick captured = 0;
  Values values;
  bool follows_on = false;  // from the one before: the entity was neither removed nor unreadable
  std::optional<Rotations> theirs;  // what the user's codec made of it
};

// An entity's poses as they reached one player.
struct PoseTrack {
  Entity entity = 0;
  std::vector<std::size_t> connections;
  std::vector<LoggedPose> poses;
  bool is_unbroken = false;
};

class PoseLog : public TraceObserver {
 public:
  PoseLog(const GameTypes& types, const TraceOptions& options)
      : wire_index_(types.poses()), options_(options) {}

  void on_packet(const CapturedPacket& packet, const TracedConnection* connection) override;
  void on_resume(const TracedConnection& connection, const Follower& follower) override;
  void on_snapshot(const Delivered& delivered) override;
  void add_theirs(std::uint64_t packet, Entity entity, const Rotations& rotations);

  // Those whose connections can be trusted, the longest first.
  std::vector<const PoseTrack*> tracks(const Traced& traced) const;
  bool is_full() const { return logged_ == kMaxLoggedPoses; }

 private:
  std::optional<Word> wire_index_;
  TraceOptions options_;
  double seconds_ = 0;
  std::size_t logged_ = 0;
  std::map<std::size_t, std::size_t> first_connection_;  // of the player of each that resumes
  std::map<std::pair<Entity, std::size_t>, PoseTrack> tracks_;
};

}  // namespace posewire::suite
