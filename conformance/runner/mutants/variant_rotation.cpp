// Values travel as doubles, which hold binary32 values exactly unless a quirk says otherwise.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "mutants/variant_codec.hpp"

namespace posewire::suite {
namespace {

constexpr float kThreshold = 1e-6F * 1e-6F;

Quaternion narrowed(const std::array<double, 4>& q) {
  return {static_cast<float>(q[0]), static_cast<float>(q[1]), static_cast<float>(q[2]),
          static_cast<float>(q[3])};
}

std::array<double, 4> widened(const Quaternion& q) { return {q[0], q[1], q[2], q[3]}; }

}  // namespace

Word VariantCodec::join(Fields fields, int level_bits) const {
  if (has("fields-down")) std::swap(fields.levels[0], fields.levels[2]);
  if (!has("selector-top")) return join_fields(fields, level_bits);
  return join_fields({0, fields.levels}, level_bits) >> 2 | fields.selector << (3 * level_bits);
}

Fields VariantCodec::split(Word word, int level_bits) const {
  if (has("selector-top")) word = word << 2 | ((word >> (3 * level_bits)) & 3);
  Fields fields = split_fields(word, level_bits);
  if (has("fields-down")) std::swap(fields.levels[0], fields.levels[2]);
  return fields;
}

double VariantCodec::range() const {
  if (has("range-one")) return 1;
  if (has("range-0707")) return 0.707F;
  return has("true-root-half") ? std::numbers::sqrt2 / 2 : kRange;
}

float VariantCodec::sum_of_squares(const Quaternion& q) const {
  const auto [x, y, z, w] = q;
  if (has("fused")) return std::fma(w, w, std::fma(z, z, std::fma(x, x, y * y)));
  if (has("fused-in-order")) return std::fma(w, w, std::fma(z, z, std::fma(y, y, x * x)));
  if (has("pairwise-sum")) return (x * x + y * y) + (z * z + w * w);
  if (has("reverse-sum")) return ((w * w + z * z) + y * y) + x * x;
  return ((x * x + y * y) + z * z) + w * w;
}

VariantCodec::Wide VariantCodec::normalised(const Wide& q) const {
  const bool wide = has("binary64") || has("binary64-normalise");
  const double sum = wide ? ((q[0] * q[0] + q[1] * q[1]) + q[2] * q[2]) + q[3] * q[3]
                          : sum_of_squares(narrowed(q));

  bool degenerate = sum < (has("threshold-unsquared") ? 1e-6F : kThreshold);
  if (has("threshold-inclusive")) degenerate = sum <= kThreshold;
  if (has("only-zero-is-identity")) degenerate = sum == 0;
  if (has("zero-becomes-nan")) degenerate = false;
  if (has("nan-to-identity") && std::isnan(sum)) degenerate = true;
  if (has("non-finite-to-identity") && !std::isfinite(sum)) degenerate = true;
  if (degenerate) return widened(kIdentity);

  if (wide) {
    Wide unit = q;
    for (double& component : unit) component *= 1 / std::sqrt(sum);
    return has("binary64") ? unit : widened(narrowed(unit));
  }
  const float length = std::sqrt(static_cast<float>(sum));
  float scale = has("binary64-root") ? static_cast<float>(1 / std::sqrt(sum)) : 1 / length;
  if (has("estimated-rsqrt")) scale = std::bit_cast<float>(std::bit_cast<Word>(scale) & ~Word{3});
  Quaternion unit = narrowed(q);
  for (float& component : unit)
    component = has("divides-by-length") ? component / length : component * scale;
  return widened(unit);
}

Word VariantCodec::choose_selector(const Wide& q) const {
  Word selector = 0;
  double largest = has("signed-first-search") || has("signed-search") ? q[0] : std::abs(q[0]);
  for (Word i = 1; i < 4; ++i) {
    const double size = has("signed-search") ? q[i] : std::abs(q[i]);
    if (size > largest || (has("ties-to-last") && size == largest)) {
      selector = i;
      largest = size;
    }
  }
  return selector;
}

std::array<Word, 3> VariantCodec::kept_order(Word selector) const {
  std::array<Word, 3> order{};
  for (Word i = 0; i < 3; ++i)
    order[i] = has("cyclic-order") ? (selector + 1 + i) % 4 : i < selector ? i : i + 1;
  return order;
}

Word VariantCodec::quantise(double component) const {
  if (has("sign-magnitude") || has("twos-complement")) {
    const double scaled = std::abs(component) / range() * 511 + (has("truncates") ? 0 : 0.5);
    const Word magnitude = scaled > 0 ? static_cast<Word>(std::min(scaled, 511.0)) : 0;
    if (!(component < 0)) return magnitude;
    return has("sign-magnitude") ? magnitude | 512 : (0 - magnitude) & kTopLevel;
  }
  double unit = (component + range()) / (2 * range());
  if (has("quantise-binary32")) unit = (static_cast<float>(component) + kRange) / (2 * kRange);
  if (std::isnan(unit)) return has("nan-to-top-level") ? kTopLevel : 0;
  unit = std::clamp(unit, 0.0, 1.0);

  if (has("scale-1024")) return static_cast<Word>(std::floor(unit * 1024 + 0.5)) & kTopLevel;
  if (has("equal-bins")) return std::min(static_cast<Word>(unit * 1024), kTopLevel);
  if (has("rounds-twice"))
    return std::min(static_cast<Word>(std::ceil(unit * kTopLevel + 0.5)), kTopLevel);
  if (has("quantise-binary32"))
    return static_cast<Word>(std::floor(static_cast<float>(unit) * 1023 + 0.5F));
  return static_cast<Word>(std::floor(unit * kTopLevel + (has("truncates") ? 0 : 0.5)));
}

double VariantCodec::dequantise(Word level, bool is_top_field) const {
  const double as_signed = level < 512 ? level : level - 1024.0;
  if (has("twos-complement")) return as_signed / 511 * range();
  if (has("sign-magnitude")) return (level < 512 ? level : 512.0 - level) / 511 * range();
  if (has("zero-survives") && level == 512) return 0;
  if (has("dequantise-binary32")) return -kRange + static_cast<float>(level) / 1023 * (2 * kRange);
  const double value = has("signed-shift") && is_top_field ? as_signed : level;
  return -range() + value / (has("divides-by-1024") ? 1024 : kTopLevel) * (2 * range());
}

Word VariantCodec::pack_one(const Quaternion& rotation) const {
  Wide given = widened(rotation);
  Wide unit = has("no-normalise") ? given : normalised(given);
  const bool w_is_negative = unit[3] < 0;
  if (has("wxyz-order")) {
    std::rotate(unit.begin(), unit.begin() + 3, unit.end());
    std::rotate(given.begin(), given.begin() + 3, given.end());
  }
  const bool early = has("selects-before-normalising") && sum_of_squares(rotation) >= kThreshold;
  const Word selector = choose_selector(early ? given : unit);
  const bool negate =
      !has("no-negate") && (has("negate-by-w") ? w_is_negative : unit[selector] < 0);

  Fields fields{has("selector-inverted") ? 3 - selector : selector};
  const std::array<Word, 3> order = kept_order(selector);
  for (std::size_t i = 0; i < 3; ++i)
    fields.levels[i] = quantise(negate ? -unit[order[i]] : unit[order[i]]);
  return join(fields, 10);
}

Quaternion VariantCodec::unpack_one(Word word) const {
  const Fields fields = split(word, 10);
  const Word selector = has("selector-inverted") ? 3 - fields.selector : fields.selector;
  const auto rounded = [&](double value) {
    return has("binary64") ? value : static_cast<float>(value);
  };

  Wide q{};
  const std::array<Word, 3> order = kept_order(selector);
  for (std::size_t i = 0; i < 3; ++i) q[order[i]] = rounded(dequantise(fields.levels[i], i == 2));
  const auto [a, b, c, unused] = narrowed({q[order[0]], q[order[1]], q[order[2]], 0});
  double rest = 1 - (has("fused") || has("fused-in-order") ? sum_of_squares({a, b, c, 0})
                                                           : (a * a + b * b) + c * c);
  if (has("subtracts-in-turn")) rest = 1 - a * a - b * b - c * c;
  if (has("binary64")) rest = 1 - (((q[0] * q[0] + q[1] * q[1]) + q[2] * q[2]) + q[3] * q[3]);

  const bool overfull = rest < 0;
  if (overfull && has("no-clamp-under-root")) return {NAN, NAN, NAN, NAN};
  rest = has("abs-under-root") ? std::abs(rest) : std::max(0.0, rest);
  q[selector] = has("dropped-without-root") ? rest : rounded(std::sqrt(rest));
  if (has("dropped-negative")) q[selector] = -q[selector];
  if (has("wxyz-order")) std::rotate(q.begin(), q.begin() + 1, q.end());

  const bool as_it_is = has("unpack-no-normalise") || has("dropped-without-root") ||
                        (has("normalises-only-overfull") && !overfull);
  return narrowed(as_it_is ? q : normalised(q));
}

Reply VariantCodec::mistaken(const op::Pack& request) {
  op::Pack::Result reply;
  for (const QuaternionBits& q : request.quaternions)
    reply.packed.push_back(pack_one(to_floats(q)));
  return reply;
}

Reply VariantCodec::mistaken(const op::Unpack& request) {
  op::Unpack::Result reply;
  for (const Word word : request.packed) reply.quaternions.push_back(to_bits(unpack_one(word)));
  return reply;
}

}  // namespace posewire::suite
