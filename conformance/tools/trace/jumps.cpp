#include "trace/jumps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "judges/geometry.hpp"
#include "posewire/narrowing.hpp"

namespace posewire::suite {
namespace {

// unpack(widen(lane)) but for its rounding. Every slot of a capture comes through here.
inline Quaternion rough_rotation(Word lane, int bits) {
  const Word mask = (Word{1} << bits) - 1;
  const auto run = static_cast<float>(1 << (Width::MaxBits - bits));
  const float step = run * static_cast<float>(kStep);
  const float least = (bits == Width::MaxBits ? 0 : step / 2) - kRange;
  const float a = least + step * static_cast<float>(lane >> 2 & mask);
  const float b = least + step * static_cast<float>(lane >> (2 + bits) & mask);
  const float c = least + step * static_cast<float>(lane >> (2 + 2 * bits) & mask);
  const float rest = 1 - a * a - b * b - c * c;
  const Word dropped = lane & 3;
  Quaternion rotation{};
  rotation[dropped < 1 ? 1 : 0] = a;
  rotation[dropped < 2 ? 2 : 1] = b;
  rotation[dropped < 3 ? 3 : 2] = c;
  rotation[dropped] = std::sqrt((rest + std::abs(rest)) / 2);
  return rotation;
}

inline float rough_dot(const Quaternion& a, const Quaternion& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

}  // namespace

void note_jump(std::vector<Jump>& largest, Jump jump, const Table& table,
               std::span<const Word> before, std::span<const ParsedLane> now) {
  const double to_beat = largest.size() < kMaxJumps ? 0 : largest.back().degrees;
  const auto cosine = static_cast<float>(std::cos(to_beat * std::numbers::pi / 360) + 1e-5);
  const auto count = std::min<Word>({before[0], now[0].value, kSlots});
  for (Word slot = 0; slot < count; ++slot) {
    const Word from = before[slot + 1];
    const Word to = now[slot + 1].value;
    if (from == to) continue;
    const Width width = table.widths()[slot];
    const Quaternion a = rough_rotation(from, width.bits());
    const Quaternion b = rough_rotation(to, width.bits());
    const float product = rough_dot(a, b);
    if (product * product > cosine * cosine * rough_dot(a, a) * rough_dot(b, b)) continue;
    const double degrees = degrees_between(to_doubles(unpack(widen(from, width))),
                                           to_doubles(unpack(widen(to, width))));
    if (degrees <= jump.degrees) continue;
    jump.degrees = degrees;
    jump.slot = static_cast<int>(slot);
  }
  if (jump.degrees <= to_beat) return;
  largest.insert(std::ranges::upper_bound(largest, jump.degrees, std::greater(), &Jump::degrees),
                 jump);
  largest.resize(std::min(largest.size(), kMaxJumps));
}

}  // namespace posewire::suite
