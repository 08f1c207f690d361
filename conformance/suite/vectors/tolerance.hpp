// What a vector asks of a codec, for those who use the files without the judges.
#pragma once

#include "support/json_writer.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {

// How far a reply may be from the reference's at `wire`. Empty for an operation without floats.
struct Tolerance {
  // For each of `packed`; nothing where any word will do.
  std::vector<std::optional<std::vector<Word>>> other_words;
  std::optional<std::vector<Bytes>> other_bytes;
  std::vector<double> quaternions;  // for each of `quaternions` or `rig`, or for `rotation`
  std::vector<double> position;
  bool unbounded = false;  // some input may give any result
};

Tolerance tolerance_of(const VectorCase& vector);

// The members `level` and, wherever `wire` judges floats, `tolerance`.
void write_level_and_tolerance(JsonWriter& json, const VectorCase& vector);

}  // namespace posewire::suite
