// The search for mistakes that reproduce a codec's answers.
#pragma once

#include "diagnosis/evidence.hpp"
#include "mutants/variant.hpp"

namespace posewire::suite {

struct Explanation {
  Variant variant;
  // Other single mistakes that fit as well, so that the answers cannot tell them apart.
  std::vector<Mistake> alternatives;
  bool is_near_match = false;
};

// A variant that gives every answer to `op` that the codec gave, right and wrong. `known` are the
// mistakes that explain earlier operations, and are tried first.
std::optional<Explanation> explain(const Evidence& evidence, Op op, const Variant& known,
                                   const std::vector<Quirk>& catalogue);

// For pack and unpack: agreement on ordinary rotations, give or take the last bits and the edges.
bool nearly_explains(const Evidence& evidence, Op op, const Variant& variant);

}  // namespace posewire::suite
