// Requests of the sizes that real games reach. CONFORMANCE.md states them. Their poses are mostly
// zeros, which keeps the JSON short.
#pragma once

#include "protocol/message.hpp"

namespace posewire::suite {

inline constexpr Entity kMostLiveEntities = 4096;
inline constexpr Entity kMostEntitiesSeen = 20'000;
inline constexpr int kMostSteps = 2100;
inline constexpr Entity kMostEntitiesDelivered = 1540;
inline constexpr Word kMostOtherTypes = 16'384;
// Under the most that the engine's fragments can carry.
inline constexpr std::size_t kLargestSnapshotBytes = 64'000;
inline constexpr std::size_t kMostPosesOfASend = 450'000;
inline constexpr int kMostJoints = 4200;

// Each entity has a record of every type whose lanes are known.
std::vector<Bytes> crowd_snapshots(const TypeLanes& types);
std::vector<Bytes> churn_snapshots(const TypeLanes& types);
std::vector<Bytes> long_history_snapshots(const TypeLanes& types);
op::Receive receive_among_types(Word other_types);

// Their worlds grow and shrink with the budget.
op::Send send_crowd(const Widths& widths, std::size_t budget_bits);
op::Send send_churn(const Widths& widths, std::size_t budget_bits);
op::Send send_long_history(const Widths& widths, std::size_t budget_bits);
std::optional<op::Send> send_overflow(const Widths& widths, std::size_t budget_bits);
op::Send send_among_types(Word other_types);

op::Apply large_rig();

}  // namespace posewire::suite
