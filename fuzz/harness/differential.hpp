// Runs a codec on a fuzzer's input, and judges it as `posewire check` would.
#pragma once

#include "cases/asking.hpp"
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
  Differential(std::string_view target, Scope scope, Subject& subject, Guide guide);

  bool has_anything_to_run() const { return !ops_.empty() || !properties_.empty(); }
  std::optional<FuzzFinding> run(FuzzInput input) const;
  // From the golden vectors, and a start for each property.
  std::vector<Bytes> seeds() const;

 private:
  const Finding* first_fault(const JudgedCase& trial) const;
  JudgedCase examine(const Request& request, Reply& reply) const;
  // In each form that the codec is asked. `reply` is that to the request itself, if it was.
  JudgedCase examine_all(const Request& request, Reply& reply) const;
  JudgedCase run_picked(FuzzInput input) const;
  JudgedCase run_raw(Op op, ByteDraw& draw) const;
  JudgedCase run_property(const Property& property, ByteDraw& draw) const;

  Scope scope_;
  Level level_ = scope_.level();
  mutable InRole subject_;
  OpSet lacking_ = ~subject_.offered();
  Asking asking_;
  Guide guide_;
  std::vector<Op> ops_;
  std::vector<const Property*> properties_;
};

// From --level, --role, --table and --registry. Throws InputError.
Scope fuzzing_scope(const Arguments& arguments);

}  // namespace posewire::suite
