#include "receiver.h"

#include "entity_map.h"
#include "identity.h"
#include "snapshot.h"

/* The map's memory follows this in the caller's block. */
typedef struct pose_receiver {
  precision_table table;
  uint32_t wire_index;
  bool has_applied;
  uint32_t last_applied_tick;
  entity_map histories; /* of record_history; the newest record is the pose (RCV-5) */
} pose_receiver;

size_t receiver_size(size_t max_entities) {
  return sizeof(pose_receiver) + entity_map_size(max_entities, sizeof(record_history));
}

void receiver_init(void* state, const posewire_connection* connection) {
  pose_receiver* receiver = state;
  *receiver = (pose_receiver){
      .table = table_for(connection->widths),
      .wire_index = identity_pose_wire_index(connection),
  };
  entity_map_init(&receiver->histories, receiver + 1, connection->max_entities,
                  sizeof(record_history));
}

/* Searches from the oldest record (RCV-8). */
static const pose_record* find_baseline(const record_history* history, uint32_t capture_tick) {
  for (unsigned back = history->count; back-- > 0;) {
    const unsigned index = history_index(history, back);
    if (history->ticks[index] == capture_tick) return &history->records[index];
  }
  return NULL;
}

static bool receive_entry(pose_receiver* receiver, bit_reader* reader, uint32_t tick) {
  const uint32_t entity = read_varint(reader);
  if (read_varint(reader) != receiver->wire_index) return false;                      /* RCV-10 */
  const uint32_t capture_tick = tick - (read_flag(reader) ? read_varint(reader) : 0); /* RCV-6 */
  record_history* history = entity_map_find(&receiver->histories, entity);

  pose_record record;
  const bool is_delta = read_flag(reader);
  if (is_delta) {
    const uint32_t distance = read_field(reader, DISTANCE_BITS) + 1;
    const pose_record* baseline = history ? find_baseline(history, capture_tick - distance) : NULL;
    if (!baseline) return false; /* RCV-11 */
    record = *baseline;
    read_delta(reader, &receiver->table, &record);
  } else {
    read_record(reader, &receiver->table, &record);
  }
  if (reader->failed) return false;

  if (!history) {
    history = entity_map_add(&receiver->histories, entity);
    if (!history) return false; /* more entities than the connection allows */
    history_clear(history);
  }
  history_add(history, capture_tick, &record);
  return true;
}

/* RCV-1 */
posewire_status receiver_receive(void* state, posewire_bytes snapshot) {
  pose_receiver* receiver = state;
  bit_reader reader = reader_open(snapshot);
  const uint32_t tick = read_field(&reader, TICK_BITS);
  if (reader.failed) return POSEWIRE_REFUSED;
  if (receiver->has_applied && !tick_is_after(tick, receiver->last_applied_tick)) {
    return POSEWIRE_STALE; /* RCV-2 */
  }
  while (read_flag(&reader)) {
    const uint32_t entity = read_varint(&reader);
    if (reader.failed) return POSEWIRE_REFUSED;
    entity_map_remove(&receiver->histories, entity); /* RCV-4 */
  }
  while (read_flag(&reader)) {
    if (!receive_entry(receiver, &reader, tick)) return POSEWIRE_REFUSED;
  }
  if (reader.failed) return POSEWIRE_REFUSED; /* RCV-9 */
  receiver->has_applied = true;
  receiver->last_applied_tick = tick;
  return POSEWIRE_OK;
}

size_t receiver_poses(const void* state, posewire_entity_pose* poses) {
  const pose_receiver* receiver = state;
  for (size_t i = 0; i < receiver->histories.count; ++i) {
    const record_history* history = entity_map_value_at(&receiver->histories, i);
    poses[i].entity = receiver->histories.keys[i].entity;
    record_to_pose(&receiver->table, &history->records[history->newest], &poses[i].pose);
  }
  return receiver->histories.count;
}
