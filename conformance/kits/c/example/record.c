#include "record.h"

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

/* DEL-6 */
uint32_t pose_delta_bits(const precision_table* table, const uint32_t* baseline,
                         const uint32_t* current) {
  uint32_t bits = POSEWIRE_LANES;
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    if (current[lane] != baseline[lane]) bits += (uint32_t)table->lanes[lane].bits;
  }
  return bits;
}
