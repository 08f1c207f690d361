// Runs a codec on a fuzzer's input, and judges it as `posewire check` would.
#pragma once

#include "harness/byte_draw.hpp"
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
  // Whose coverage leads the fuzzer. The reference's sender is run only to lead it.
  enum class Guide { the_codec, the_reference };

  // `target` is one of those in docs/fuzzing.md, or all. Throws InputError for any other.
  Differential(std::string_view target, Level level, Subject& subject, Guide guide);

  bool has_anything_to_run() const { return !ops_.empty() || !properties_.empty(); }
  std::optional<FuzzFinding> run(FuzzInput input) const;
  // From the golden vectors, and a start for each property.
  std::vector<Bytes> seeds() const;

 private:
  const Finding* first_fault(const JudgedCase& trial) const;
  JudgedCase examine(const Request& request, Reply& reply) const;
  JudgedCase run_picked(FuzzInput input) const;
  JudgedCase run_raw(Op op, ByteDraw& draw) const;
  JudgedCase run_property(const Property& property, ByteDraw& draw) const;

  Level level_;
  Subject& subject_;
  Guide guide_;
  std::vector<Op> ops_;
  std::vector<const Property*> properties_;
};

// Throws InputError.
Level fuzzing_level(const Arguments& arguments, std::string_view otherwise);

}  // namespace posewire::suite
