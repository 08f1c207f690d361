/* What both ends of a connection count alike: ticks and histories (spec/snapshot.md). */
#ifndef EXAMPLE_SNAPSHOT_H
#define EXAMPLE_SNAPSHOT_H

#include <stdbool.h>
#include <string.h>

#include "posewire/codec.h"

enum { TICK_BITS = 32, DISTANCE_BITS = 4, MAX_DISTANCE = 16, HISTORY_LENGTH = 16 };

/* A failure of the codec's own is no refusal. The host reports any other status as an error. */
enum { OUT_OF_MEMORY = -1 };

/* RCV-3 */
static inline bool tick_is_after(uint32_t a, uint32_t b) {
  const uint32_t ahead = a - b;
  return ahead != 0 && ahead < UINT32_C(0x80000000);
}

/* A ring of the last records of one entity and type, under their capture ticks (RCV-7, MIX-3). */
typedef struct record_history {
  unsigned count;
  unsigned newest;
  uint32_t ticks[HISTORY_LENGTH];
  size_t lane_count;
  uint32_t* records; /* room for HISTORY_LENGTH of them */
} record_history;

/* The index in the ring of the record that came `back` records before the newest. */
static inline unsigned history_index(const record_history* history, unsigned back) {
  return (history->newest + HISTORY_LENGTH - back) % HISTORY_LENGTH;
}

static inline uint32_t* history_record(const record_history* history, unsigned index) {
  return history->records + index * history->lane_count;
}

static inline void history_add(record_history* history, uint32_t tick, const uint32_t* record) {
  history->newest = (history->newest + 1) % HISTORY_LENGTH;
  history->ticks[history->newest] = tick;
  memcpy(history_record(history, history->newest), record, history->lane_count * sizeof *record);
  if (history->count < HISTORY_LENGTH) ++history->count;
}

#endif /* EXAMPLE_SNAPSHOT_H */
