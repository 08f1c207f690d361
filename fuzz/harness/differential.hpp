// Runs a codec on a fuzzer's input, and judges it as `posewire check` would.
#pragma once

#include "harness/target.hpp"
#include "properties/property.hpp"

namespace posewire::suite {

struct FuzzFinding {
  std::string rule;         // empty for a crash
  std::string explanation;  // for people
  std::string requests;     // JSON Lines
};

// An input's first byte picks a raw request or a property, and the rest feeds it.
class Differential {
 public:
  // `target` is record, delta, snapshot, rotation, identity, selection, sender, or all.
  // Throws InputError for any other.
  Differential(std::string_view target, Level level, Subject& subject);

  bool has_anything_to_run() const { return !ops_.empty() || !properties_.empty(); }
  std::optional<FuzzFinding> run(FuzzInput input) const;
  // From the golden vectors, and a start for each property.
  std::vector<Bytes> seeds() const;

 private:
  JudgedCase run_raw(Op op, FuzzInput input) const;

  Level level_;
  Subject& subject_;
  std::vector<Op> ops_;
  std::vector<const Property*> properties_;
};

// Throws InputError.
Level fuzzing_level(const std::vector<std::string>& arguments, std::string_view otherwise);

}  // namespace posewire::suite
