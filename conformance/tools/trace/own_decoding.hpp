// Takes records down to floats with the user's own operations, as the user's game does: a pose
// through `decode` or `widen` and then `unpack` and `apply`, and a transform through
// `transform_decode`. Each operation gets what the one before it gave, and the reference stands in
// for one that is not offered.
#pragma once

#include "judges/judge.hpp"
#include "protocol/game_types.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {

struct JudgedAnswer {
  Exchange exchange;
  std::optional<Finding> finding;  // the first that counts at the level

  JudgedAnswer(Exchange asked, Level level);
};

struct RecordInHand {
  const GameType* type = nullptr;  // of poses or of transforms
  Values values;
  Pose pose;
  std::optional<Rotations> rotations;  // of the slots below its count
  bool is_tested = false;
  bool is_in_floats = false;
  std::optional<JudgedAnswer> wrong;  // the first answer that was
};

bool offers_any_decoding(const Subject& subject);
// A pose that has its rotations already is left alone.
void decode_with(Subject& subject, Level level, std::span<RecordInHand* const> records);

// What the reference makes of a pose's values.
Rotations rotations_of(const Table& table, const Values& values);

}  // namespace posewire::suite
