#include <algorithm>

#include "mutants/variant_codec.hpp"

namespace posewire::suite {

Word VariantCodec::narrow_one(Word word, int width) const {
  const int dropped = 10 - width;
  if (dropped == 0) return word;
  const Word top = (Word{1} << width) - 1;
  Fields fields = split(word, 10);
  for (Word& level : fields.levels) {
    if (has("narrow-keeps-low-bits")) {
      level &= top;
    } else if (has("narrow-rounds")) {
      level = std::min((level + (Word{1} << (dropped - 1))) >> dropped, top);
    } else if (has("requantises")) {
      level = (2 * level * top + kTopLevel) / (2 * kTopLevel);
    } else {
      level >>= dropped;
    }
  }
  if (has("lane-fields-down")) std::swap(fields.levels[0], fields.levels[2]);
  const Word lane = join(fields, has("lane-not-compacted") ? 10 : width);
  return has("narrow-signed-shift") && (word >> 31) != 0 ? lane | ~Word{0} << (2 + 3 * width)
                                                         : lane;
}

Word VariantCodec::widen_one(Word lane, int width) const {
  const int dropped = 10 - width;
  if (dropped == 0) return has("midpoint-at-10") ? lane | join({0, {1, 1, 1}}, 10) : lane;
  const Word top = (Word{1} << width) - 1;
  const Word midpoint = Word{1} << (dropped - 1);
  Fields fields = split(lane, has("lane-not-compacted") ? 10 : width);
  if (has("lane-fields-down")) std::swap(fields.levels[0], fields.levels[2]);
  for (Word& level : fields.levels) {
    level &= top;
    Word low = midpoint;
    if (has("no-midpoint")) low = 0;
    if (has("midpoint-minus-one")) low = midpoint - 1;
    if (has("midpoint-too-high")) low = 2 * midpoint;
    if (has("widen-fills-ones")) low = 2 * midpoint - 1;
    if (has("widen-replicates-bits")) low = (level << width | level) >> (2 * width - dropped);
    level = has("requantises") ? (2 * level * kTopLevel + top) / (2 * top)
                               : std::min((level << dropped) + low, kTopLevel);
  }
  if (has("widen-unmasked") && (lane >> (2 + 3 * width)) != 0) fields.levels[2] = kTopLevel;
  if (has("widen-drops-selector")) fields.selector &= 1;
  return join(fields, 10);
}

Reply VariantCodec::mistaken(const op::Narrow& request) {
  at_ = {.width = request.width.bits()};
  op::Narrow::Result reply{request.packed};
  for (Word& word : reply.narrowed) word = narrow_one(word, at_.width);
  at_ = {};
  return reply;
}

Reply VariantCodec::mistaken(const op::Widen& request) {
  at_ = {.width = request.width.bits()};
  op::Widen::Result reply{request.narrowed};
  for (Word& word : reply.packed) word = widen_one(word, at_.width);
  at_ = {};
  return reply;
}

void VariantCodec::sweep_output(const op::Sweep& sweep, std::span<Word> output) {
  op::Sweep shifted = sweep;
  if (has("sweep-starts-late")) ++shifted.start;
  Codec::sweep_output(shifted, output);
}

}  // namespace posewire::suite
