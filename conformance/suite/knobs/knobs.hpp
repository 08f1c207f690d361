// A request in the format's terms, and not the JSON's: a row of knobs, each one of its quantities.
// Turning one gives the request that differs in just that. Whatever depends on it follows, so that
// a record still fits its lanes and a delta keeps its baseline.
#pragma once

#include <functional>
#include <string>
#include <tuple>

#include "knobs/quantities.hpp"

namespace posewire::suite {

struct Knob {
  Quantity quantity = "value";
  std::string_view role;  // such as "old" or "held", where a request has several of a quantity
  std::string place;      // such as "snapshot 2, entity 7, lane 0"
  int item = -1;          // its place in the list that it belongs to, if there is one
  std::int64_t value = 0;
  std::int64_t least = 0;  // the quantity's range, as far as the rest of the request allows it
  std::int64_t most = 0;

  auto key() const { return std::tuple(quantity, role, place); }
  std::string name() const;  // "the old value of lane 2"
  std::string shown(std::int64_t setting) const;
};

// Gives the knob's new value, or its own. One beyond its range is taken for the nearer end.
using Turn = std::function<std::int64_t(const Knob&)>;

// Shows each knob to `turn`, sizes before what they count. The result may not be lawful.
Request turned(const Request& request, const Turn& turn);
// With only the knob that has this place in knobs_of().
Request turned(const Request& request, std::size_t number, std::int64_t value);
std::vector<Knob> knobs_of(const Request& request);

}  // namespace posewire::suite
