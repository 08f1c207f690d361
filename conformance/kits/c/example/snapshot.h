/* What both ends of a connection count alike: ticks and histories (spec/snapshot.md). */
#ifndef EXAMPLE_SNAPSHOT_H
#define EXAMPLE_SNAPSHOT_H

#include "record.h"

enum { TICK_BITS = 32, DISTANCE_BITS = 4, MAX_DISTANCE = 16, HISTORY_LENGTH = 16 };

/* RCV-3 */
static inline bool tick_is_after(uint32_t a, uint32_t b) {
  const uint32_t ahead = a - b;
  return ahead != 0 && ahead < UINT32_C(0x80000000);
}

/* A ring of an entity's last records, under their capture ticks (RCV-7). */
typedef struct record_history {
  unsigned count;
  unsigned newest;
  uint32_t ticks[HISTORY_LENGTH];
  pose_record records[HISTORY_LENGTH];
} record_history;

static inline void history_clear(record_history* history) {
  history->count = 0;
  history->newest = HISTORY_LENGTH - 1;
}

/* The index in the ring of the record that came `back` records before the newest. */
static inline unsigned history_index(const record_history* history, unsigned back) {
  return (history->newest + HISTORY_LENGTH - back) % HISTORY_LENGTH;
}

static inline void history_add(record_history* history, uint32_t tick, const pose_record* record) {
  history->newest = (history->newest + 1) % HISTORY_LENGTH;
  history->ticks[history->newest] = tick;
  history->records[history->newest] = *record;
  if (history->count < HISTORY_LENGTH) ++history->count;
}

#endif /* EXAMPLE_SNAPSHOT_H */
