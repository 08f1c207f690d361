// What the search chooses: a width for each joint of each character. The table follows from that.
#pragma once

#include <vector>

#include "fit/witnesses.hpp"

namespace posewire::suite {

struct Cast {
  std::vector<Witnesses*> members;
  bool has_selections = false;  // every member's was given
  KeepSearching keep_searching;

  const Footage& footage(std::size_t member) const { return members[member]->footage(); }
};

// For each member. A selection fills the table from its first slot, so of any two members, one must
// send at least as many joints at each width as the other.
using Plan = std::vector<JointWidths>;

struct SharedTable {
  Table table;
  std::vector<std::vector<int>> selections;
};

SharedTable table_for(const Cast& cast, const Plan& plan);
// Each member counts equally.
double mean_bits(const Cast& cast, const SharedTable& shared);
// The same joints, all at one width.
Plan at_one_width(Plan plan, int width);
bool plan_holds(const Cast& cast, const Plan& plan);

}  // namespace posewire::suite
