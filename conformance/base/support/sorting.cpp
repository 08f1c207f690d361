#include "support/sorting.hpp"

#include <algorithm>
#include <numeric>

namespace posewire::suite {

std::vector<std::size_t> ascending_order(const std::vector<double>& keys) {
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
  return order;
}

}  // namespace posewire::suite
