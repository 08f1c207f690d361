/* A pose as the values of its 25 lanes (spec/record.md). */
#ifndef EXAMPLE_RECORD_H
#define EXAMPLE_RECORD_H

#include "table.h"

typedef struct pose_record {
  uint32_t lanes[POSEWIRE_LANES];
} pose_record;

void record_from_pose(const precision_table* table, const posewire_pose* pose, pose_record* record);
void record_to_pose(const precision_table* table, const pose_record* record, posewire_pose* pose);
uint32_t pose_delta_bits(const precision_table* table, const uint32_t* baseline,
                         const uint32_t* current);

#endif /* EXAMPLE_RECORD_H */
