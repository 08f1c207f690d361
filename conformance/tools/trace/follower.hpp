// A receiver that stands where the capture was made. It differs from the reference's in that it
// goes on where the capture lacks what the client had. follower_checks.cpp has what it blames on
// the sender.
#pragma once

#include <unordered_map>

#include "trace/sender_watch.hpp"
#include "trace/spending.hpp"

namespace posewire::suite {

struct FollowedSnapshot {
  enum class Outcome { applied, stale, refused };

  std::uint64_t packet = 0;  // that of its last fragment to arrive
  ByteSpan bytes;
  std::optional<Tick> tick;
  Outcome outcome = Outcome::applied;
  const ParsedSnapshot* parsed = nullptr;  // set if it was applied
  Refusal refusal;
  bool leaps = false;  // so far beyond the last tick that sequences may have wrapped unseen
};

inline std::string_view name_of(FollowedSnapshot::Outcome outcome) {
  constexpr std::array<std::string_view, 3> kNames = {"applied", "stale", "refused"};
  return kNames[static_cast<std::size_t>(outcome)];
}

class Follower {
 public:
  struct Remembered {
    RecordKey key;
    Tick captured;
    Tick sent;
    Values values;
  };

  Follower(const GameTypes& types, SnapshotParser& parser, TracedConnection& connection,
           const TraceOptions& options);

  // A message from the server was missed, and may have been a snapshot.
  void note_gap() { gap_ = true; }
  // Anything may have gone before the next snapshot, in either direction.
  void note_unknown_past() { gap_ = unknown_past_ = true; }
  // Takes over the records of one that is finished: its player has returned.
  void resume(Follower& earlier);
  void note_acknowledgement(Tick tick, bool after_gap);
  FollowedSnapshot receive(std::uint64_t packet, double seconds, ByteSpan bytes);
  // Completes the connection's results.
  void finish();

  std::optional<Tick> last_applied() const { return last_applied_; }
  // Every history, oldest first, without the records that could not be rebuilt.
  std::vector<Remembered> remembered() const;

 private:
  struct Arrival {
    Tick captured = 0;
    Tick sent = 0;
    bool known = false;
    bool doubted = false;  // the sender may have another record under this tick
    bool may_rest_on_a_repeat = false;
  };
  // An entity's history of one type: a ring in which arrival n has the place n % 16.
  struct Track {
    Spending::Account account;
    std::uint64_t arrived = 0;
    std::array<Arrival, kHistoryLength> arrivals{};
    Values values;
    std::optional<Tick> last_baseline;
    // The sender may forget such a record, once the removal is acknowledged.
    bool came_with_its_removal = false;

    std::uint64_t oldest() const { return arrived > kHistoryLength ? arrived - kHistoryLength : 0; }
    void doubt(Tick captured) {
      for (Arrival& each : arrivals) each.doubted = each.doubted || each.captured == captured;
    }
    const Arrival& at(std::uint64_t n) const { return arrivals[n % kHistoryLength]; }
    std::span<const Word> values_at(std::uint64_t n, std::size_t lanes) const {
      return std::span(values).subspan(n % kHistoryLength * lanes, lanes);
    }
  };

  std::optional<Refusal> apply(ParsedSnapshot& snapshot, ByteSpan bytes);
  void note_repeated_tick(Tick tick, ByteSpan bytes);
  void check_form(const ParsedSnapshot& snapshot, std::size_t bytes);
  std::vector<Entity> remove(const std::vector<Entity>& removals);
  Track* track_for(const ParsedEntry& entry);
  std::optional<Refusal> resolve_delta(Track& track, ParsedEntry& entry,
                                       std::span<ParsedLane> lanes);
  std::optional<Refusal> lacks_baseline(const Track& track, const ParsedEntry& entry);
  void rebuild(const ParsedEntry& entry, std::span<const Word> baseline,
               std::span<ParsedLane> lanes);
  void check_record(Track& track, const ParsedEntry& entry, std::span<const ParsedLane> lanes);
  void remember(Track& track, const ParsedEntry& entry, std::span<const ParsedLane> lanes);
  void account(ParsedSnapshot& snapshot, std::size_t bytes, double seconds);
  void note_misread();
  bool is_overtaken() const { return refused_ahead_ && is_after(*refused_ahead_, tick_); }
  void withdraw_blame_on_deltas();
  std::string subject(const ParsedEntry& entry) const;
  void blame(const ParsedEntry& entry, Rule rule, const std::string& what,
             std::optional<Rule> cause = std::nullopt);

  const GameTypes& types_;
  SnapshotParser& parser_;
  TracedConnection& connection_;
  TraceOptions options_;
  SenderWatch watch_;
  Spending spending_;
  std::vector<Word> record_bits_;  // by wire index
  std::unordered_map<Entity, std::map<Word, Track>> entities_;
  std::size_t tracks_ = 0;
  std::unordered_map<Entity, Tick> removed_again_;  // after they had come back with their removal
  std::optional<Tick> last_applied_;
  // The latest that was refused, while it is ahead of the last applied. It took effect out of turn.
  std::optional<Tick> refused_ahead_;
  bool gap_ = false;
  bool unknown_past_ = false;

  // Of the snapshot in hand.
  std::uint64_t packet_ = 0;
  Tick tick_ = 0;
  std::vector<Track*> served_;  // by entry
  std::span<const Entity> removals_;
  bool doubted_ = false;  // the entry in hand rests on a doubted baseline
  bool may_rest_on_a_repeat_ = false;
  bool suspected_ = false;
  bool sender_knew_last_tick_ = false;
};

}  // namespace posewire::suite
