#include "lanes.h"

enum { SIZE_BITS = 2, WHOLE_VALUE = 3 };

static unsigned width_of(posewire_lane lane) { return (unsigned)lane.bits; }

static bool has_sizes(posewire_lane lane) { return lane.offset && lane.bits > 8; } /* LAN-2 */

static unsigned field_bits(uint32_t size) { return 4u << size; } /* LAN-3 */

static void write_offset(bit_writer* writer, unsigned width, uint32_t before, uint32_t after) {
  const int64_t difference = (int64_t)after - before; /* LAN-4 */
  const uint64_t zigzag = (uint64_t)(difference >= 0 ? 2 * difference : -2 * difference - 1);
  const uint32_t sizes = width > 16 ? 3 : 2; /* LAN-5 */
  for (uint32_t size = 0; size < sizes; ++size) {
    if (zigzag >> field_bits(size) != 0) continue;
    write_field(writer, size, SIZE_BITS);
    write_field(writer, (uint32_t)zigzag, field_bits(size));
    return;
  }
  write_field(writer, WHOLE_VALUE, SIZE_BITS);
  write_field(writer, after, width);
}

/* LAN-6, LAN-7 */
static uint32_t read_offset(bit_reader* reader, unsigned width, uint32_t before) {
  const uint32_t size = read_field(reader, SIZE_BITS);
  if (size == WHOLE_VALUE) return read_field(reader, width);
  const uint32_t zigzag = read_field(reader, field_bits(size));
  const uint32_t after = zigzag % 2 == 0 ? before + zigzag / 2 : before - (zigzag + 1) / 2;
  return after & UINT32_MAX >> (32 - width);
}

void write_record(bit_writer* writer, posewire_lanes lanes, const uint32_t* record) {
  for (size_t i = 0; i < lanes.count; ++i) {
    write_field(writer, record[i], width_of(lanes.values[i]));
  }
}

void read_record(bit_reader* reader, posewire_lanes lanes, uint32_t* record) {
  for (size_t i = 0; i < lanes.count; ++i) {
    record[i] = read_field(reader, width_of(lanes.values[i]));
  }
}

/* LAN-1, DEL-1, DEL-3 */
void write_delta(bit_writer* writer, posewire_lanes lanes, const uint32_t* baseline,
                 const uint32_t* current) {
  for (size_t i = 0; i < lanes.count; ++i) {
    const posewire_lane lane = lanes.values[i];
    write_flag(writer, current[i] != baseline[i]);
    if (current[i] == baseline[i]) continue;
    if (has_sizes(lane)) {
      write_offset(writer, width_of(lane), baseline[i], current[i]);
    } else {
      write_field(writer, current[i], width_of(lane));
    }
  }
}

/* DEL-2, DEL-4 */
void read_delta(bit_reader* reader, posewire_lanes lanes, uint32_t* record) {
  for (size_t i = 0; i < lanes.count; ++i) {
    const posewire_lane lane = lanes.values[i];
    if (!read_flag(reader)) continue;
    record[i] = has_sizes(lane) ? read_offset(reader, width_of(lane), record[i])
                                : read_field(reader, width_of(lane));
  }
}
