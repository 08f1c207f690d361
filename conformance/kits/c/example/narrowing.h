/* A packed word in fewer bits (spec/narrowing.md). At width 10 both change nothing (NAR-5). */
#ifndef EXAMPLE_NARROWING_H
#define EXAMPLE_NARROWING_H

#include "table.h"

/* NAR-1, NAR-2 */
static inline uint32_t narrow_word(uint32_t packed, int32_t width) {
  const int32_t dropped = MAX_WIDTH - width;
  const uint32_t a = (packed >> 2 & 1023) >> dropped;
  const uint32_t b = (packed >> 12 & 1023) >> dropped;
  const uint32_t c = (packed >> 22) >> dropped;
  return (packed & 3) | a << 2 | b << (2 + width) | c << (2 + 2 * width);
}

static inline uint32_t widen_lane(uint32_t lane, int32_t width) {
  const int32_t dropped = MAX_WIDTH - width;
  const uint32_t mask = (UINT32_C(1) << width) - 1;      /* NAR-4 */
  const uint32_t middle = (UINT32_C(1) << dropped) >> 1; /* NAR-3 */
  const uint32_t a = (lane >> 2 & mask) << dropped | middle;
  const uint32_t b = (lane >> (2 + width) & mask) << dropped | middle;
  const uint32_t c = (lane >> (2 + 2 * width) & mask) << dropped | middle;
  return (lane & 3) | a << 2 | b << 12 | c << 22;
}

#endif /* EXAMPLE_NARROWING_H */
