// The few frames that have broken the budget for some table. Nearly every other table that breaks
// it does so on one of them too, so the search looks at these alone, however long the clips are.
#pragma once

#include <vector>

#include "fit/bit_costs.hpp"
#include "fit/footage.hpp"

namespace posewire::suite {

// How far each landmark may be from its place.
using Allowances = std::vector<double>;

// The greatest squared distance within an allowance. Its slack is for rounding, so that a budget
// copied from a table's own worst distance admits that table.
inline double squared_limit(double allowance) { return allowance * allowance * (1 + 1e-9); }

class Witnesses {
 public:
  Witnesses(const Footage& footage, const Allowances& allowances);

  // Whether the landmarks that `slot` carries are within their allowances. The slot above must be
  // placed already. If they are, this one is placed too.
  bool place(int slot, int width);
  bool accept(const SlotWidths& widths);

  // Tries all frames. If the table fails, some of the frames that it fails on become witnesses.
  bool holds_on_every_frame(const SlotWidths& widths);

 private:
  struct Probe {
    std::size_t witness = 0;
    Position point;  // from the slot above
    Position truth;
    double limit = 0;
  };
  struct Choice {
    std::vector<Probe> probes;  // those that failed lately come first
    std::vector<Affine> steps;  // for each witness
  };

  void add(std::size_t frame);

  const Footage& footage_;
  std::vector<double> limits_;
  std::array<std::array<Choice, kWidthChoices>, kSlots> choices_;
  std::array<std::vector<Affine>, kSlots + 1> world_;  // for each slot and witness
};

}  // namespace posewire::suite
