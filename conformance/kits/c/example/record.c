#include "record.h"

#include <string.h>

#include "narrowing.h"

void record_from_pose(const precision_table* table, const posewire_pose* pose,
                      pose_record* record) {
  record->lanes[0] = pose->count & 0xFF; /* REC-2 */
  for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
    record->lanes[1 + slot] = narrow_word(pose->packed[slot], table->widths[slot]); /* REC-3 */
  }
}

void record_to_pose(const precision_table* table, const pose_record* record, posewire_pose* pose) {
  pose->count = record->lanes[0] < POSEWIRE_SLOTS ? record->lanes[0] : POSEWIRE_SLOTS; /* REC-5 */
  for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
    pose->packed[slot] = widen_lane(record->lanes[1 + slot], table->widths[slot]); /* REC-4 */
  }
}

bool records_equal(const pose_record* a, const pose_record* b) {
  return memcmp(a->lanes, b->lanes, sizeof a->lanes) == 0;
}

/* The loops below work on a copy of the stream: it cannot alias the data, so stays in registers. */

void write_record(bit_writer* writer, const precision_table* table, const pose_record* record) {
  bit_writer stream = *writer;
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    write_field(&stream, record->lanes[lane], table->lane_bits[lane]);
  }
  *writer = stream;
}

void read_record(bit_reader* reader, const precision_table* table, pose_record* record) {
  bit_reader stream = *reader;
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    record->lanes[lane] = read_field(&stream, table->lane_bits[lane]);
  }
  *reader = stream;
}

/* DEL-6 */
uint32_t delta_bits(const precision_table* table, const pose_record* baseline,
                    const pose_record* current) {
  uint32_t bits = POSEWIRE_LANES;
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    if (current->lanes[lane] != baseline->lanes[lane]) bits += table->lane_bits[lane];
  }
  return bits;
}

/* DEL-1, DEL-3 */
void write_delta(bit_writer* writer, const precision_table* table, const pose_record* baseline,
                 const pose_record* current) {
  bit_writer stream = *writer;
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    const bool changed = current->lanes[lane] != baseline->lanes[lane];
    write_flag(&stream, changed);
    if (changed) write_field(&stream, current->lanes[lane], table->lane_bits[lane]);
  }
  *writer = stream;
}

/* DEL-2, DEL-4 */
void read_delta(bit_reader* reader, const precision_table* table, pose_record* record) {
  bit_reader stream = *reader;
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    if (read_flag(&stream)) record->lanes[lane] = read_field(&stream, table->lane_bits[lane]);
  }
  *reader = stream;
}
