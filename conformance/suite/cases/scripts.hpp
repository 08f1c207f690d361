// Random scripts for senders and receivers. Each step has a seed of its own, so a script shrinks by
// dropping seeds; the seed 0 makes a plain step.
#pragma once

#include "protocol/message.hpp"

namespace posewire::suite {

enum class Network {
  prompt,     // every snapshot is acknowledged in the next step
  late,       // all after the same delay
  lossy,      // most never
  chaotic,    // lost, late, repeated and out of order
  blackouts,  // prompt, with long gaps
};
inline constexpr int kNetworks = 5;

struct ScriptPlan {
  Widths widths;
  std::vector<std::string> names;
  Tick first_tick = 0;
  int entities = 1;
  std::vector<Word> step_seeds;
};

// If it comes to rest, enough steps follow, with no change and prompt acknowledgements, for the
// whole world to arrive.
op::Send send_script(const ScriptPlan& plan, Network network, Word seed, bool comes_to_rest);

// All are valid or stale; with a `damage` seed other than 0, the last has one fault.
std::vector<Bytes> random_snapshots(const TypeLanes& types, const ScriptPlan& plan, Word damage);
// The same with a fault somewhere, and then snapshots that a receiver must apply whatever it kept
// of the refused one.
std::vector<Bytes> snapshots_past_a_refusal(const TypeLanes& types, const ScriptPlan& plan,
                                            Word damage);

}  // namespace posewire::suite
