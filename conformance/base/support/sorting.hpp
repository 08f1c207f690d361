#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace posewire::suite {

// The places of the keys, from the least key to the greatest. Equal keys keep their order.
std::vector<std::size_t> ascending_order(const std::vector<double>& keys);

// A stable sort by a number. Each use of std::stable_sort takes about a second to compile.
template <class List>
void sort_by(List& items, const auto& key_of) {
  std::vector<double> keys;
  keys.reserve(items.size());
  for (const auto& item : items) keys.push_back(static_cast<double>(key_of(item)));
  List sorted;
  for (const std::size_t place : ascending_order(keys)) sorted.push_back(std::move(items[place]));
  items = std::move(sorted);
}

void sort_by_descending(auto& items, const auto& key_of) {
  sort_by(items, [&](const auto& item) { return -static_cast<double>(key_of(item)); });
}

}  // namespace posewire::suite
