#include "posewire/rotation.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "posewire's reference needs IEEE-754 arithmetic: compile this file with -fno-fast-math"
#endif
static_assert(std::numeric_limits<float>::is_iec559 && FLT_EVAL_METHOD == 0,
              "posewire's reference needs binary32 without extra precision; on x86 use SSE2");

namespace posewire {
namespace {

constexpr Scale kComponent = {kRange, kTopLevel};
constexpr float kTiny = 1e-6F;

// ROT-9, ROT-13: passing through a volatile stops any compiler, whatever its flags, from fusing
// a product with the sum that follows it.
template <class Float>
Float product(Float a, Float b) {
  const volatile Float rounded = a * b;
  return rounded;
}

float square(float value) { return product(value, value); }

}  // namespace

// The one step that is done in binary64. It rounds to the nearest level, and clamps at both ends.
Word Scale::quantise(float value) const {  // ROT-4
  const double unit = (static_cast<double>(value) + range) / (2.0 * range);
  if (unit > 1) return top;
  if (!(unit > 0)) return 0;  // ROT-8: NaN comes here
  return static_cast<Word>(std::floor(product<double>(unit, top) + 0.5));
}

// The number of levels is even, so none of them is exactly 0.
float Scale::dequantise(Word level) const {  // ROT-10
  const double unit = static_cast<double>(level) / top;
  return static_cast<float>(-static_cast<double>(range) + product(unit, 2.0 * range));
}

Word join_fields(const Fields& fields, int level_bits) {  // ROT-5, NAR-2
  const auto& [a, b, c] = fields.levels;
  return fields.selector | a << 2 | b << (2 + level_bits) | c << (2 + 2 * level_bits);
}

Fields split_fields(Word word, int level_bits) {
  const Word mask = (Word{1} << level_bits) - 1;  // NAR-4: higher bits fall away
  const Word a = (word >> 2) & mask;
  const Word b = (word >> (2 + level_bits)) & mask;
  const Word c = (word >> (2 + 2 * level_bits)) & mask;
  return {word & 3, {a, b, c}};
}

// Floating-point addition rounds, so the order of this sum is part of the format.
Quaternion normalise(const Quaternion& rotation) {
  const auto [x, y, z, w] = rotation;
  const float squared_length = ((square(x) + square(y)) + square(z)) + square(w);  // ROT-9
  if (squared_length < square(kTiny)) return kIdentity;                            // ROT-7
  const float scale = 1 / std::sqrt(squared_length);
  return {x * scale, y * scale, z * scale, w * scale};
}

Word pack(const Quaternion& rotation) {
  const Quaternion unit = normalise(rotation);  // ROT-1

  Fields fields;
  for (Word i = 1; i < 4; ++i) {  // ROT-2; ROT-6: a tie stays with the lower index
    if (std::abs(unit[i]) > std::abs(unit[fields.selector])) fields.selector = i;
  }
  // The reader takes the missing component to be positive, so send whichever of q and -q has it so.
  const bool negate = unit[fields.selector] < 0;  // ROT-3

  std::size_t kept = 0;
  for (Word i = 0; i < 4; ++i) {
    if (i != fields.selector)
      fields.levels[kept++] = kComponent.quantise(negate ? -unit[i] : unit[i]);
  }
  return join_fields(fields, 10);
}

Quaternion unpack(Word word) {
  const Fields fields = split_fields(word, 10);

  Quaternion rotation{};
  float sum = 0;
  std::size_t kept = 0;
  for (Word i = 0; i < 4; ++i) {
    if (i == fields.selector) continue;
    rotation[i] = kComponent.dequantise(fields.levels[kept++]);
    sum += square(rotation[i]);  // ROT-13
  }
  // A damaged word can hold three components that sum to more than 1. The clamp keeps NaN away.
  rotation[fields.selector] = std::sqrt(std::max(0.0F, 1 - sum));  // ROT-11, ROT-12
  return normalise(rotation);
}

}  // namespace posewire
