#include "receiver.h"

#include <stdlib.h>

#include "entity_map.h"
#include "identity.h"
#include "lanes.h"
#include "record.h"
#include "rotation.h"
#include "snapshot.h"

typedef struct known_type {
  uint32_t id;
  size_t lane_count;
  posewire_lane lanes[POSEWIRE_MAX_TYPE_LANES];
} known_type;

typedef struct held_records {
  record_history history; /* the newest record is the current one (RCV-5, MIX-2) */
  uint32_t room[];
} held_records;

/* The types and then the map's items follow this in the caller's block. */
typedef struct snapshot_receiver {
  precision_table table; /* for current_pose */
  known_type* types;     /* by wire index, from `first_index` on */
  uint32_t first_index;
  size_t type_count;
  bool has_applied;
  uint32_t last_applied_tick;
  entity_map held; /* of held_records */
} snapshot_receiver;

/* An entity's types are neighbours in the map. */
static uint64_t key_of(uint32_t entity, uint32_t wire_index) {
  return (uint64_t)entity << 32 | wire_index;
}

static size_t state_size(size_t type_count, size_t max_records) {
  return sizeof(snapshot_receiver) + type_count * sizeof(known_type) +
         max_records * sizeof(map_item);
}

static snapshot_receiver* lay_out(void* state, size_t type_count, size_t max_records) {
  snapshot_receiver* receiver = state;
  *receiver = (snapshot_receiver){.types = (void*)(receiver + 1), .type_count = type_count};
  receiver->held = (entity_map){(void*)(receiver->types + type_count), 0, max_records};
  return receiver;
}

static void set_lanes(known_type* type, posewire_lanes lanes) {
  type->lane_count = lanes.count;
  memcpy(type->lanes, lanes.values, lanes.count * sizeof *lanes.values);
}

/* None if they are unknown. */
static posewire_lanes lanes_of(const snapshot_receiver* receiver, uint32_t wire_index) {
  const uint32_t place = wire_index - receiver->first_index;
  if (place >= receiver->type_count) return (posewire_lanes){NULL, 0};
  return (posewire_lanes){receiver->types[place].lanes, receiver->types[place].lane_count};
}

size_t receiver_size(size_t max_entities) { return state_size(1, max_entities); }

void receiver_init(void* state, const posewire_connection* connection) {
  snapshot_receiver* receiver = lay_out(state, 1, connection->max_entities);
  receiver->table = table_for(connection->widths);
  receiver->first_index = identity_pose_wire_index(connection);
  set_lanes(receiver->types, table_lanes(&receiver->table));
}

size_t mixed_size(const posewire_mixed_connection* connection) {
  return state_size(connection->type_count, connection->max_records);
}

static int compare_ids(const void* a, const void* b) {
  const uint32_t first = ((const known_type*)a)->id;
  const uint32_t second = ((const known_type*)b)->id;
  return (first > second) - (first < second);
}

void mixed_init(void* state, const posewire_mixed_connection* connection) {
  known_type* types = lay_out(state, connection->type_count, connection->max_records)->types;
  for (size_t i = 0; i < connection->type_count; ++i) {
    types[i].id = identity_type_id(connection->types[i].name);
    set_lanes(&types[i], connection->types[i].lanes);
  }
  qsort(types, connection->type_count, sizeof *types, compare_ids); /* IDN-6 */
}

void receiver_destroy(void* state) {
  entity_map* held = &((snapshot_receiver*)state)->held;
  map_erase(held, 0, held->count);
}

/* Searches from the oldest record (RCV-8). */
static const uint32_t* find_baseline(const record_history* history, uint32_t capture_tick) {
  for (unsigned back = history->count; back-- > 0;) {
    const unsigned index = history_index(history, back);
    if (history->ticks[index] == capture_tick) return history_record(history, index);
  }
  return NULL;
}

static held_records* start_history(entity_map* map, uint64_t key, size_t lane_count) {
  const size_t size = sizeof(held_records) + HISTORY_LENGTH * lane_count * sizeof(uint32_t);
  held_records* held = map_insert(map, map_lower_bound(map, key), key, size);
  if (held) held->history = (record_history){.lane_count = lane_count, .records = held->room};
  return held;
}

static posewire_status receive_entry(snapshot_receiver* receiver, bit_reader* reader,
                                     uint32_t tick) {
  const uint32_t entity = read_varint(reader);
  const uint32_t wire_index = read_varint(reader);
  const posewire_lanes lanes = lanes_of(receiver, wire_index); /* MIX-1 */
  if (lanes.count == 0) return POSEWIRE_REFUSED;               /* RCV-10, MIX-5 */
  const uint32_t capture_tick = tick - (read_flag(reader) ? read_varint(reader) : 0); /* RCV-6 */
  held_records* held = map_find(&receiver->held, key_of(entity, wire_index));

  uint32_t record[POSEWIRE_MAX_TYPE_LANES];
  const bool is_delta = read_flag(reader);
  if (is_delta) {
    const uint32_t distance = read_field(reader, DISTANCE_BITS) + 1;
    const uint32_t* baseline = held ? find_baseline(&held->history, capture_tick - distance) : NULL;
    if (!baseline) return POSEWIRE_REFUSED; /* RCV-11 */
    memcpy(record, baseline, lanes.count * sizeof *record);
    read_delta(reader, lanes, record);
  } else {
    read_record(reader, lanes, record);
  }
  if (reader->failed) return POSEWIRE_REFUSED;

  if (!held) held = start_history(&receiver->held, key_of(entity, wire_index), lanes.count);
  if (!held) return OUT_OF_MEMORY;
  history_add(&held->history, capture_tick, record);
  return POSEWIRE_OK;
}

/* RCV-4, MIX-4 */
static void remove_entity(entity_map* held, uint32_t entity) {
  map_erase(held, map_lower_bound(held, key_of(entity, 0)),
            map_lower_bound(held, key_of(entity, UINT32_MAX)));
}

/* RCV-1 */
posewire_status receiver_receive(void* state, posewire_bytes snapshot) {
  snapshot_receiver* receiver = state;
  bit_reader reader = reader_open(snapshot);
  const uint32_t tick = read_field(&reader, TICK_BITS);
  if (reader.failed) return POSEWIRE_REFUSED;
  if (receiver->has_applied && !tick_is_after(tick, receiver->last_applied_tick)) {
    return POSEWIRE_STALE; /* RCV-2 */
  }
  while (read_flag(&reader)) {
    const uint32_t entity = read_varint(&reader);
    if (reader.failed) return POSEWIRE_REFUSED;
    remove_entity(&receiver->held, entity);
  }
  while (read_flag(&reader)) {
    const posewire_status status = receive_entry(receiver, &reader, tick);
    if (status != POSEWIRE_OK) return status;
  }
  if (reader.failed) return POSEWIRE_REFUSED; /* RCV-9 */
  receiver->has_applied = true;
  receiver->last_applied_tick = tick;
  return POSEWIRE_OK;
}

static const uint32_t* current_record(map_item item) {
  const held_records* held = item.value;
  return history_record(&held->history, held->history.newest);
}

static posewire_entity_pose current_pose(const snapshot_receiver* receiver, map_item item) {
  posewire_entity_pose held = {.entity = (uint32_t)(item.key >> 32)};
  pose_record record;
  memcpy(record.lanes, current_record(item), sizeof record.lanes);
  record_to_pose(&receiver->table, &record, &held.pose);
  return held;
}

size_t receiver_poses(const void* state, posewire_entity_pose* poses) {
  const snapshot_receiver* receiver = state;
  for (size_t i = 0; i < receiver->held.count; ++i) {
    poses[i] = current_pose(receiver, receiver->held.items[i]);
  }
  return receiver->held.count;
}

void receiver_holdings(const void* state, const posewire_holdings* holdings) {
  const snapshot_receiver* receiver = state;
  for (size_t i = 0; i < receiver->held.count; ++i) {
    const posewire_entity_pose held = current_pose(receiver, receiver->held.items[i]);
    posewire_float_pose pose = {.count = held.pose.count};
    for (size_t slot = 0; slot < pose.count; ++slot) {
      rotation_unpack(held.pose.packed[slot], &pose.rotations[slot]);
    }
    holdings->pose(holdings->context, held.entity, receiver->first_index, &pose);
  }
}

void mixed_records(const void* state, posewire_record_sink sink, void* context) {
  const snapshot_receiver* receiver = state;
  for (size_t i = 0; i < receiver->held.count; ++i) {
    const map_item item = receiver->held.items[i];
    const uint32_t wire_index = (uint32_t)item.key;
    uint8_t bytes[POSEWIRE_MAX_LANES_BYTES];
    posewire_output output = {bytes, sizeof bytes, 0};
    bit_writer writer = writer_open(&output);
    write_record(&writer, lanes_of(receiver, wire_index), current_record(item));
    writer_close(&writer, &output);
    sink(context, (uint32_t)(item.key >> 32), wire_index, (posewire_bytes){bytes, output.size});
  }
}
