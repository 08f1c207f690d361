#include "cases/samples.hpp"

#include <fmt/format.h>

#include <bitset>
#include <cmath>

#include "posewire/narrowing.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {

Widths random_widths(Random& random) {
  Widths widths(kSlots);
  for (int& width : widths) width = random.between(Table::MinBits, Table::MaxBits);
  return widths;
}

std::vector<std::string> names_before(const Widths& widths, std::size_t count) {
  const TypeId limit = type_id(table_of(widths));
  std::vector<std::string> names;
  for (int number = 0; names.size() < count; ++number) {
    std::string name = fmt::format("T{}", number);
    if (type_id(to_utf16(name)) < limit) names.push_back(std::move(name));
  }
  return names;
}

QuaternionBits random_rotation(Random& random) {
  while (true) {
    std::array<double, 4> point{};
    double squared_length = 0;
    for (double& component : point) {
      component = random.signed_unit();
      squared_length += component * component;
    }
    if (squared_length > 1 || squared_length < 0.01) continue;
    Quaternion rotation{};
    for (std::size_t i = 0; i < 4; ++i)
      rotation[i] = static_cast<float>(point[i] / std::sqrt(squared_length));
    return to_bits(rotation);
  }
}

Pose distinct_pose(Random& random) {
  const Width narrowest = width_of(Table::MinBits);
  std::bitset<1 << (2 + 3 * Table::MinBits)> taken = 1;
  Pose pose{kSlots};
  for (Word& word : pose.packed) {
    Word lane = 0;
    do {
      word = random.word();
      lane = narrow(word, narrowest);
    } while (taken[lane]);
    taken[lane] = true;
  }
  return pose;
}

Word moved(Word word, Random& random) {
  const Width narrowest = width_of(Table::MinBits);
  while (true) {
    const Word other = random.word();
    if (narrow(other, narrowest) != narrow(word, narrowest)) return other;
  }
}

Word nudged(Word word, Width width, Random& random) {
  const Word run = (Word{1} << (Width::MaxBits - width.bits())) - 1;
  return word ^ ((random.word() | 4) & join_fields({0, {run, run, run}}, 10));
}

}  // namespace posewire::suite
