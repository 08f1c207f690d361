/* A width for each slot (spec/table.md). */
#ifndef EXAMPLE_TABLE_H
#define EXAMPLE_TABLE_H

#include <stdbool.h>

#include "posewire/codec.h"

enum { MIN_WIDTH = 4, MAX_WIDTH = 10, COUNT_BITS = 8 };

typedef struct precision_table {
  uint8_t widths[POSEWIRE_SLOTS];
  posewire_lane lanes[POSEWIRE_LANES];
  uint32_t record_bits;
} precision_table;

static inline bool widths_are_valid(posewire_widths widths) {
  if (widths.count > POSEWIRE_SLOTS) return false; /* TAB-3 */
  for (size_t slot = 0; slot < widths.count; ++slot) {
    const int32_t width = widths.values[slot];
    if (width < MIN_WIDTH || width > MAX_WIDTH) return false; /* TAB-2 */
  }
  return true;
}

/* `widths` must be valid. */
static inline precision_table table_for(posewire_widths widths) {
  precision_table table = {.lanes = {{.bits = COUNT_BITS}}, .record_bits = COUNT_BITS};
  for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
    const int32_t width = slot < widths.count ? widths.values[slot] : MAX_WIDTH; /* TAB-4 */
    table.widths[slot] = (uint8_t)width;
    table.lanes[1 + slot].bits = 2 + 3 * width; /* TAB-6 */
    table.record_bits += (uint32_t)table.lanes[1 + slot].bits;
  }
  return table;
}

static inline posewire_lanes table_lanes(const precision_table* table) {
  return (posewire_lanes){table->lanes, POSEWIRE_LANES};
}

#endif /* EXAMPLE_TABLE_H */
