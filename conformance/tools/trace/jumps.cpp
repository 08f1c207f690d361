#include "trace/jumps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "judges/geometry.hpp"
#include "posewire/narrowing.hpp"

namespace posewire::suite {
namespace {

// unpack(widen(lane)) but for its rounding.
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

// Whether two lanes with one selector surely lie within `chord`, which is squared, in half steps.
// Every slot of a capture comes through here, so it has no branch.
constexpr std::int64_t kUnitSquared = 2 * kTopLevel * kTopLevel;
inline bool is_within(Word from, Word to, int bits, std::int64_t chord) {
  const Word mask = (Word{1} << bits) - 1;
  const int run = 2 << (Width::MaxBits - bits);
  const int least = (run / 2 & ~1) - static_cast<int>(kTopLevel);
  const auto component = [=](Word lane, int at) {
    return static_cast<int>(lane >> at & mask) * run + least;
  };
  const int a = component(from, 2), b = component(from, 2 + bits),
            c = component(from, 2 + 2 * bits);
  const int x = component(to, 2), y = component(to, 2 + bits), z = component(to, 2 + 2 * bits);
  const int kept = (a - x) * (a - x) + (b - y) * (b - y) + (c - z) * (c - z);
  // The dropped components differ by the difference of their squares, over their sum.
  const std::int64_t square = kUnitSquared - (a * a + b * b + c * c);
  const std::int64_t apart = x * x + y * y + z * z - (a * a + b * b + c * c);
  const std::int64_t room = (chord - kept) * square - apart * apart;
  return ((room - 1) | square | (square - apart) | -std::int64_t{(from ^ to) & 3}) >= 0;
}

}  // namespace

void note_jump(std::vector<Jump>& largest, Jump jump, const Table& table,
               std::span<const Word> before, std::span<const ParsedLane> now) {
  const double to_beat = largest.size() < kMaxJumps ? 0 : largest.back().degrees;
  if (to_beat > 179.95) return;  // as reports round it, none can be larger
  const auto cosine = static_cast<float>(std::cos(to_beat * std::numbers::pi / 360) + 1e-5);
  const auto chord = static_cast<std::int64_t>(2 * (1 - cosine) * kUnitSquared);
  const auto count = std::min<Word>({before[0], now[0].value, kSlots});
  for (Word slot = 0; slot < count; ++slot) {
    const Word from = before[slot + 1];
    const Word to = now[slot + 1].value;
    const Width width = table.widths()[slot];
    if (is_within(from, to, width.bits(), chord) || from == to) continue;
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
