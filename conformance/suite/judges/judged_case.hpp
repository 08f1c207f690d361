#pragma once

#include <string>
#include <vector>

#include "cases/shape_cell.hpp"
#include "judges/judgement.hpp"

namespace posewire::suite {

// All that is known of a case once it is judged, whether it came from a vector, a property, a
// sweep, a recording or a fuzzer.
struct JudgedCase {
  std::string id;
  Part part = Part::table;  // the one that it asked about
  std::vector<Exchange> exchanges;
  Judgement judgement;
  ShapeCell cell;
  std::optional<Rule> promise;  // if it is a trial of one
  bool skipped = false;         // the codec could not be asked
  bool needs_history = false;   // the failure lies in the sequence of requests
};

}  // namespace posewire::suite
