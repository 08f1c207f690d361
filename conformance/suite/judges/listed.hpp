// A record as a receiver lists it, in any of the forms that the protocol allows, against the values
// that it should have.
#pragma once

#include "cases/arrival_log.hpp"
#include "judges/judgement.hpp"
#include "protocol/game_types.hpp"

namespace posewire::suite {

// One of the two is set.
struct Listed {
  const HeldPose* pose = nullptr;
  const HeldRecord* record = nullptr;

  const Rotations* rotations() const;
  bool is_in_floats() const {
    return rotations() != nullptr || (record != nullptr && record->transform);
  }
};

enum class Match { same, within_tolerance, wrong };
Match match(const GameType& type, const Values& values, const Listed& listed);

// The values that it stands for. Those that it does not show are taken from `otherwise`.
Values values_in(const GameType& type, const Listed& listed, const Values& otherwise);

// These put a receiver's work to the judge of the operation that does the same.

// Turning a record into the pose or the transform that is listed. Nothing if it is listed as it
// came.
std::optional<Exchange> as_decoding(const GameType& type, const Values& values,
                                    const Listed& listed);
// Widening, if that is all that is wrong with a pose of packed words.
std::optional<Exchange> as_widening(const GameType& type, const Values& values,
                                    const Listed& listed);
// Applying a delta, with `got` as the result; without that, refusing it.
Exchange as_delta(const GameType& type, const Values& baseline, const Changes& changes,
                  const Values* got);

}  // namespace posewire::suite
