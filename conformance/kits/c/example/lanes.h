/* Records of any lanes, and the deltas between them (spec/lanes.md). A record is held as the values
 * of its lanes, so it can be compared and patched without being parsed again. */
#ifndef EXAMPLE_LANES_H
#define EXAMPLE_LANES_H

#include "bits.h"

void write_record(bit_writer* writer, posewire_lanes lanes, const uint32_t* record);
void read_record(bit_reader* reader, posewire_lanes lanes, uint32_t* record);

void write_delta(bit_writer* writer, posewire_lanes lanes, const uint32_t* baseline,
                 const uint32_t* current);
/* `record` goes in as the baseline and comes out as the current record. */
void read_delta(bit_reader* reader, posewire_lanes lanes, uint32_t* record);

#endif /* EXAMPLE_LANES_H */
