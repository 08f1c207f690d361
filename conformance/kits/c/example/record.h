/* Records (spec/record.md) and the deltas between them (spec/delta.md). */
#ifndef EXAMPLE_RECORD_H
#define EXAMPLE_RECORD_H

#include "bits.h"
#include "table.h"

/* Kept as lanes, a record can be compared and patched without being parsed again. */
typedef struct pose_record {
  uint32_t lanes[POSEWIRE_LANES];
} pose_record;

void record_from_pose(const precision_table* table, const posewire_pose* pose, pose_record* record);
void record_to_pose(const precision_table* table, const pose_record* record, posewire_pose* pose);
bool records_equal(const pose_record* a, const pose_record* b);

void write_record(bit_writer* writer, const precision_table* table, const pose_record* record);
void read_record(bit_reader* reader, const precision_table* table, pose_record* record);

uint32_t delta_bits(const precision_table* table, const pose_record* baseline,
                    const pose_record* current);
void write_delta(bit_writer* writer, const precision_table* table, const pose_record* baseline,
                 const pose_record* current);
/* `record` goes in as the baseline and comes out as the current record. */
void read_delta(bit_reader* reader, const precision_table* table, pose_record* record);

#endif /* EXAMPLE_RECORD_H */
