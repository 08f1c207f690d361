#include "knobs/quantities.hpp"

#include <algorithm>

namespace posewire::suite {
namespace {

std::vector<std::int64_t> within(const QuantityInfo& info, std::vector<std::int64_t> values) {
  if (info.scale == Scale::relation || info.scale == Scale::presence) return {};
  values.insert(values.end(), {info.least, 0, info.most});
  std::erase_if(values, [&](std::int64_t each) { return each < info.least || each > info.most; });
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

std::vector<std::int64_t> Quantity::edges() const {
  const QuantityInfo& info = kQuantities[index_];
  if (info.scale == Scale::difference) return edges_alone();
  std::vector<std::int64_t> values = {-1};
  if (info.scale == Scale::floating) {
    // The least, the least normal one, 2^-24, 1/2, 1, 1024, the largest, infinity, and a NaN that
    // signals.
    for (const std::int64_t bits : {1, 0x00800000, 0x33800000, 0x3F000000, 0x3F800000, 0x44800000,
                                    0x7F7FFFFF, 0x7F800000, 0x7FA00000})
      values.insert(values.end(), {bits, -1 - bits});
    return within(info, values);
  }
  const bool is_small = info.most <= 32;
  for (std::int64_t value = 1; value <= info.most; value += is_small ? 1 : value)
    values.push_back(value);
  return within(info, values);
}

std::vector<std::int64_t> Quantity::edges_alone() const {
  const QuantityInfo& info = kQuantities[index_];
  if (info.scale == Scale::size || info.most <= 32) return edges();
  std::vector<std::int64_t> values;
  if (info.scale == Scale::floating) {
    values = edges();
    for (std::int64_t exponent = 1; exponent < 255; ++exponent)
      values.push_back(exponent % 2 == 0 ? exponent << 23 : -1 - (exponent << 23));
    return within(info, values);
  }
  for (std::int64_t power = 1; power <= info.most + 1; power *= 2)
    values.insert(values.end(), {power, power - 1, -power, -power - 1});
  return within(info, values);
}

}  // namespace posewire::suite
