// Codecs of one dialect differ in their constants, their arithmetic and their edge cases. So a
// near match looks only at inputs on which none of that shows.
#include <algorithm>
#include <cmath>

#include "diagnosis/hypotheses.hpp"
#include "judges/geometry.hpp"
#include "mutants/variant_codec.hpp"

namespace posewire::suite {
namespace {

constexpr int kLeastInputs = 100;
constexpr double kLeastShare = 0.99;

// Of unit length, with no near tie, and no component near a level or near halfway between two.
bool is_ordinary(const QuaternionBits& input) {
  Rotation sizes = to_doubles(input);
  if (!(std::abs(dot(sizes, sizes) - 1) < 1e-6)) return false;
  for (double& size : sizes) size = std::abs(size);
  std::sort(sizes.begin(), sizes.end());
  return sizes[3] - sizes[2] > 1e-3 &&
         std::all_of(sizes.begin(), sizes.begin() + 3, [](double size) {
           return std::abs(std::remainder(size / kStep, 0.5)) > 0.01;
         });
}

// What packing a rotation could have given: one component is clearly the largest and the rest fit.
bool is_packable(const VariantCodec& codec, Word word) {
  return codec.pack_one(codec.unpack_one(word)) == word;
}

}  // namespace

bool nearly_explains(const Evidence& evidence, Op op, const Variant& variant) {
  const VariantCodec codec(variant);
  int inputs = 0;
  int agreeing = 0;
  for (const auto* exchanges : {&evidence.of(op).wrong, &evidence.of(op).right}) {
    for (const Exchange& exchange : *exchanges) {
      const auto& [request, reply, expected, lacking] = exchange;
      if (!reply.ok() || miscount(request, reply)) continue;
      const auto* packing = request.as<op::Pack>();
      for (std::size_t i = 0; packing != nullptr && i < packing->items(); ++i) {
        const QuaternionBits& input = packing->quaternions[i];
        if (!is_ordinary(input)) continue;
        ++inputs;
        agreeing += codec.pack_one(to_floats(input)) == reply.of<op::Pack>().packed[i] ? 1 : 0;
      }
      const auto* unpacking = request.as<op::Unpack>();
      for (std::size_t i = 0; unpacking != nullptr && i < unpacking->items(); ++i) {
        if (!is_packable(codec, unpacking->packed[i])) continue;
        ++inputs;
        const Rotation predicted = to_doubles(codec.unpack_one(unpacking->packed[i]));
        const Rotation got = to_doubles(reply.of<op::Unpack>().quaternions[i]);
        agreeing += degrees_between(predicted, got) < 0.005 ? 1 : 0;
      }
      if (inputs - agreeing > kLeastInputs) return false;
    }
  }
  return inputs >= kLeastInputs && agreeing >= kLeastShare * inputs;
}

}  // namespace posewire::suite
