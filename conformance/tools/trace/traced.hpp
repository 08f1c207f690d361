// What a trace found. The reports are views of this, and decide nothing.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rules/rules.hpp"
#include "trace/nearby_registries.hpp"
#include "trace/transport.hpp"

namespace posewire::suite {

// Limits that keep memory flat. Counts go on past them.
inline constexpr std::size_t kMaxConnections = 4096;
inline constexpr std::size_t kMaxListedRefusals = 1000;
inline constexpr std::size_t kMaxListedRecords = MixedReceiver::kDefaultMaxRecords;
inline constexpr std::size_t kMaxIntervals = 240;
inline constexpr std::size_t kMaxJumps = 10;
// As many steps as SND-8 allows a record to wait.
inline constexpr std::uint64_t kStarvingWait = 20;

struct TraceOptions {
  std::optional<std::uint16_t> port;
  std::optional<std::size_t> budget;  // in bytes
  std::optional<Entity> entity;
  bool any_hash = false;  // the game's content hash is not made from its registry

  bool concerns(Entity each) const { return entity.value_or(each) == each; }
};

struct RecordCost {
  std::uint64_t whole = 0;
  std::uint64_t delta = 0;
  std::uint64_t whole_bits = 0;
  std::uint64_t delta_bits = 0;

  std::uint64_t records() const { return whole + delta; }
  std::uint64_t bits() const { return whole_bits + delta_bits; }
  void add(const RecordCost& other);
};

struct TypeCost {
  RecordCost cost;
  std::vector<std::uint64_t> lane_bits;  // with flags and sizes
  std::vector<std::uint64_t> lane_sent;
  std::vector<std::uint64_t> bits_by_interval;
};

struct EntityCost {
  RecordCost cost;
  std::uint64_t last_served = 0;   // the number of a snapshot
  std::uint64_t longest_wait = 0;  // full snapshots in a row that had no record for it
  Word greatest_age = 0;           // of a record that no lost snapshot can have carried before
};

struct Starving {
  RecordKey key;
  EntityCost seen;  // no records: the entity has other types, and never this one
};

struct SnapshotCounts {
  std::uint64_t applied = 0;
  std::uint64_t stale = 0;
  std::uint64_t refused = 0;
  std::uint64_t removals = 0;
  std::uint64_t acknowledgements = 0;
  std::uint64_t partly_read = 0;      // applied, and read up to a type whose lanes are unknown
  std::uint64_t misread = 0;          // did not parse, or left data over
  std::uint64_t not_rebuilt = 0;      // records whose baselines the capture lacks
  std::uint64_t could_be_deltas = 0;  // whole records, if the last acknowledgement came in time
  std::uint64_t before_welcome = 0;
  std::uint64_t fragmented = 0;
  std::uint64_t full = 0;
  std::uint64_t bytes = 0;

  std::uint64_t snapshots() const { return applied + stale + refused; }
  void add(const SnapshotCounts& other);
};

struct Refusal {
  std::uint64_t packet = 0;
  std::optional<Tick> tick;
  std::optional<Rule> rule;  // none for a limit of ours
  std::string reason;

  std::string_view rule_id() const { return rule ? rule->id() : ""; }
};

struct SenderFault {
  Rule rule;
  bool binding = true;
  std::uint64_t count = 0;
  std::uint64_t first_packet = 0;
  std::string first_case;
  std::optional<Rule> cause;     // one of the engine's own faults, which led to this
  bool may_be_a_repeat = false;  // each case may follow from a repeated tick that was not seen
};

// The slot that turned furthest between two poses that arrived one after the other.
struct Jump {
  Entity entity = 0;
  Word wire_index = 0;
  int slot = 0;
  double degrees = 0;
  std::uint64_t packet = 0;
  std::int32_t ticks = 0;  // between their captures
};

struct TracedConnection {
  Endpoint client;
  Endpoint server;
  std::size_t number = 0;  // from 1
  std::uint64_t first_packet = 0;
  double start = 0;
  double end = 0;
  bool from_its_start = false;
  std::optional<std::size_t> resumes;  // the connection whose player this is, with its baselines
  std::optional<std::uint64_t> content_hash;
  bool hash_agrees = false;  // neither, if there is none that could hold a ManifestHash
  bool hash_disagrees = false;
  std::optional<NearbyRegistries::Edit> agreeing_edit;
  std::optional<int> denial;     // the reason of a deny packet
  std::optional<int> rejection;  // the reason of a reject message

  DatagramCounts from_server;
  DatagramCounts from_client;
  SnapshotCounts counts;
  std::size_t largest_snapshot = 0;
  std::size_t budget = 0;                               // as given, or as assumed
  std::array<std::uint64_t, kMaxDistance> distances{};  // deltas, by distance - 1
  std::map<Word, TypeCost> types;                       // by wire index
  double interval = 0.5;                                // in seconds
  std::map<RecordKey, EntityCost> entities;
  EntityCost unlisted_entities;
  std::vector<Starving> starving;
  std::map<Word, std::uint64_t> stops_by_unknown_type;
  std::vector<Refusal> refusals;
  std::vector<Jump> jumps;  // the largest first

  // Snapshots were misread, and the registry may be why. The sender is then not judged.
  bool registry_in_doubt = false;
  std::vector<SenderFault> faults;
  RuleSet tested;
  bool baselines_in_doubt = false;  // so the form of deltas was not judged
  std::uint64_t unsettled = 0;  // snapshots that only a later acknowledgement could clear or blame
  std::map<RecordKey, Values> state;  // at the end; only what is known for sure

  ManifestHash claimed_hash() const { return static_cast<Word>(content_hash.value_or(0) >> 32); }
  bool lanes_are_trusted() const { return !hash_disagrees && !registry_in_doubt; }
  double seconds() const { return end - start; }
  double per_second(std::uint64_t bits) const;
  RecordCost cost() const;
  // A kick is no refusal.
  bool was_refused() const { return denial || rejection.value_or(0) != 0; }
  bool failed() const;
};

// How the user's codec did with the snapshots.
struct ReceiverOutcome {
  struct Difference {
    std::size_t connection = 0;
    std::uint64_t packet = 0;
    bool is_first = true;  // or else the adapter broke too often to tell
    std::optional<Entity> entity;
    std::optional<Rule> rule;
    std::vector<std::string> lines;
    std::string recording;
    std::string saved_as;
  };

  std::string codec;
  bool has_receiver = false;
  bool poses_alone = false;
  std::uint64_t agreed = 0;  // snapshots
  struct Tested {
    std::uint64_t records = 0;
    std::uint64_t in_floats = 0;
  };
  Tested poses;
  Tested transforms;
  std::optional<Difference> difference;
};

struct Traced {
  std::string capture;
  GameTypes types;
  std::optional<Entity> entity;  // the only one that it speaks of
  std::uint64_t packets = 0;
  std::uint64_t packets_cut_short = 0;
  UnreadPackets unread;
  bool ends_inside_a_packet = false;
  bool too_many_connections = false;
  std::vector<TracedConnection> connections;
  std::optional<ReceiverOutcome> receiver;
  std::string could_not_run;          // the error
  std::vector<std::string> warnings;  // of the rig and the clip

  bool failed() const;
};

}  // namespace posewire::suite
