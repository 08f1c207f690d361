/* Every record is sent as captured on its snapshot's tick, so no entry needs an age. */
#include "sender.h"

#include <stdlib.h>

#include "entity_map.h"
#include "identity.h"
#include "lanes.h"
#include "record.h"
#include "snapshot.h"

enum {
  BUDGET_BITS = 9600,
  EMPTY_SNAPSHOT_BITS = TICK_BITS + 2,
  ENTRY_FLAG_BITS = 3,
  RESEND_TICKS = 4, /* SND-8 allows 20 */
  ACK_WINDOW = 64,  /* ticks; a record that is acknowledged later than this is just sent again */
};

typedef struct tracked_entity {
  uint32_t last_seen_tick;
  uint32_t acknowledged; /* a bit for each index of `sent` */
  pose_record current;
  record_history sent;
  uint32_t room[HISTORY_LENGTH * POSEWIRE_LANES];
} tracked_entity;

typedef struct owed_removal {
  uint32_t entity;
  uint32_t first_listed_tick;
} owed_removal;

/* The oldest are listed first, so one that has been listed is in every later snapshot too. */
typedef struct removal_queue {
  owed_removal* items; /* an entity goes only once, so there is room for all */
  size_t first;
  size_t first_unlisted;
  size_t end;
} removal_queue;

/* The map's items and then the queue's follow this in the caller's block. */
typedef struct pose_sender {
  precision_table table;
  uint32_t wire_index;
  uint32_t first_in_turn; /* entries start at this entity, so that a full budget starves none */
  uint32_t last_tick;
  uint64_t new_acks;   /* since the last step; bit n stands for `last_tick - n` */
  entity_map entities; /* of tracked_entity; the live ones */
  removal_queue owed;
} pose_sender;

size_t sender_size(size_t max_entities) {
  return sizeof(pose_sender) + max_entities * (sizeof(map_item) + sizeof(owed_removal));
}

void sender_init(void* state, const posewire_connection* connection) {
  pose_sender* sender = state;
  *sender = (pose_sender){
      .table = table_for(connection->widths),
      .wire_index = identity_pose_wire_index(connection),
      .entities = {(void*)(sender + 1), 0, connection->max_entities},
  };
  sender->owed.items = (void*)(sender->entities.items + connection->max_entities);
}

void sender_destroy(void* state) {
  entity_map* entities = &((pose_sender*)state)->entities;
  map_erase(entities, 0, entities->count);
}

void sender_acknowledge(void* state, uint32_t tick) {
  pose_sender* sender = state;
  const uint32_t back = sender->last_tick - tick;
  if (back < ACK_WINDOW) sender->new_acks |= UINT64_C(1) << back;
  removal_queue* owed = &sender->owed; /* SND-6, SND-9 */
  while (owed->first < owed->first_unlisted &&
         !tick_is_after(owed->items[owed->first].first_listed_tick, tick)) {
    ++owed->first;
  }
}

static void note_acknowledgements(const pose_sender* sender, tracked_entity* tracked) {
  for (unsigned back = 0; back < tracked->sent.count; ++back) {
    const unsigned index = history_index(&tracked->sent, back);
    const uint32_t age = sender->last_tick - tracked->sent.ticks[index];
    if (age >= ACK_WINDOW) break;
    if (sender->new_acks >> age & 1) tracked->acknowledged |= 1u << index;
  }
}

static bool capture_world(pose_sender* sender, uint32_t tick, const posewire_entity_pose* world,
                          size_t count) {
  entity_map* entities = &sender->entities;
  const entity_map known = *entities; /* the part that stays in order */
  for (size_t i = 0; i < count; ++i) {
    tracked_entity* tracked = map_find(&known, world[i].entity);
    if (!tracked) {
      tracked = map_insert(entities, entities->count, world[i].entity, sizeof *tracked);
      if (!tracked) return false;
      tracked->acknowledged = 0;
      tracked->sent = (record_history){.lane_count = POSEWIRE_LANES, .records = tracked->room};
    }
    note_acknowledgements(sender, tracked);
    tracked->last_seen_tick = tick;
    record_from_pose(&sender->table, &world[i].pose, &tracked->current);
  }
  if (entities->count > known.count) map_sort(entities);
  sender->last_tick = tick;
  sender->new_acks = 0;
  return true;
}

static void drop_gone_entities(pose_sender* sender, uint32_t tick) {
  entity_map* entities = &sender->entities;
  size_t kept = 0;
  for (size_t position = 0; position < entities->count; ++position) {
    const map_item item = entities->items[position];
    tracked_entity* tracked = item.value;
    if (tracked->last_seen_tick == tick) {
      entities->items[kept++] = item;
      continue;
    }
    /* No removal is owed if the receiver never heard of it. */
    if (tracked->sent.count > 0) sender->owed.items[sender->owed.end++].entity = (uint32_t)item.key;
    free(tracked);
  }
  entities->count = kept;
}

/* Leaves room for the bits that end the two lists (SND-1). */
static bool has_room(const bit_writer* writer, uint32_t bits, uint32_t lists_open) {
  return writer_position(writer) + bits + lists_open <= BUDGET_BITS;
}

/* SND-6 */
static void write_removals(bit_writer* writer, removal_queue* owed, uint32_t tick) {
  for (size_t position = owed->first; position < owed->end; ++position) {
    owed_removal* removal = &owed->items[position];
    if (!has_room(writer, 1 + varint_bits(removal->entity), 2)) return;
    write_flag(writer, true);
    write_varint(writer, removal->entity);
    if (position == owed->first_unlisted) {
      removal->first_listed_tick = tick;
      ++owed->first_unlisted;
    }
  }
}

static bool is_acknowledged(const tracked_entity* tracked, unsigned index) {
  return (tracked->acknowledged >> index & 1) != 0;
}

/* A record is delivered once it is acknowledged and nothing different was sent after it (SND-7,
 * SND-9). Until then it is repeated (SND-8). */
static bool needs_entry(const tracked_entity* tracked, uint32_t tick) {
  const record_history* sent = &tracked->sent;
  const pose_record* current = &tracked->current;
  unsigned repeats = 0;
  for (; repeats < sent->count; ++repeats) {
    const unsigned index = history_index(sent, repeats);
    if (memcmp(history_record(sent, index), current->lanes, sizeof current->lanes) != 0) break;
    if (is_acknowledged(tracked, index)) return false;
  }
  return repeats == 0 || tick - sent->ticks[sent->newest] >= RESEND_TICKS;
}

typedef struct entry_body {
  const uint32_t* baseline; /* NULL for a whole record */
  uint32_t distance;
  uint32_t bits;
} entry_body;

/* Takes a delta from the newest acknowledged record (SND-3), if that pays. */
static entry_body choose_body(const precision_table* table, const tracked_entity* tracked,
                              uint32_t tick) {
  const entry_body whole = {.bits = table->record_bits};
  for (unsigned back = 0; back < tracked->sent.count; ++back) {
    const unsigned index = history_index(&tracked->sent, back);
    const uint32_t distance = tick - tracked->sent.ticks[index];
    if (distance == 0 || distance > MAX_DISTANCE) break;
    if (!is_acknowledged(tracked, index)) continue;
    const uint32_t* baseline = history_record(&tracked->sent, index);
    const uint32_t bits = pose_delta_bits(table, baseline, tracked->current.lanes);
    /* SND-4. Only SND-5 asks for a delta that its distance makes longer than the record. */
    const uint32_t cost = distance == 1 ? bits : bits + DISTANCE_BITS;
    return cost < whole.bits ? (entry_body){baseline, distance, bits + DISTANCE_BITS} : whole;
  }
  return whole;
}

/* Returns false, having changed nothing, if the entry does not fit. */
static bool write_entry(bit_writer* writer, const pose_sender* sender, uint32_t entity,
                        tracked_entity* tracked, uint32_t tick) {
  const entry_body body = choose_body(&sender->table, tracked, tick);
  const uint32_t head_bits =
      ENTRY_FLAG_BITS + varint_bits(entity) + varint_bits(sender->wire_index);
  if (!has_room(writer, head_bits + body.bits, 1)) return false;
  write_flag(writer, true);
  write_varint(writer, entity);
  write_varint(writer, sender->wire_index);
  write_flag(writer, false); /* no age */
  write_flag(writer, body.baseline != NULL);
  if (body.baseline) {
    write_field(writer, body.distance - 1, DISTANCE_BITS);
    write_delta(writer, table_lanes(&sender->table), body.baseline, tracked->current.lanes);
  } else {
    write_record(writer, table_lanes(&sender->table), tracked->current.lanes);
  }
  history_add(&tracked->sent, tick, tracked->current.lanes);
  tracked->acknowledged &= ~(1u << tracked->sent.newest);
  return true;
}

static void write_entries(bit_writer* writer, pose_sender* sender, uint32_t tick) {
  const entity_map* entities = &sender->entities;
  const size_t first = map_lower_bound(entities, sender->first_in_turn);
  for (size_t visited = 0; visited < entities->count; ++visited) {
    const map_item item = entities->items[(first + visited) % entities->count];
    if (!needs_entry(item.value, tick)) continue;
    if (write_entry(writer, sender, (uint32_t)item.key, item.value, tick)) continue;
    sender->first_in_turn = (uint32_t)item.key;
    return;
  }
}

posewire_status sender_send(void* state, uint32_t tick, const posewire_entity_pose* world,
                            size_t count, posewire_output* snapshot) {
  pose_sender* sender = state;
  if (!capture_world(sender, tick, world, count)) return OUT_OF_MEMORY;
  drop_gone_entities(sender, tick);

  bit_writer writer = writer_open(snapshot);
  write_field(&writer, tick, TICK_BITS);
  write_removals(&writer, &sender->owed, tick);
  write_flag(&writer, false);
  write_entries(&writer, sender, tick);
  write_flag(&writer, false);
  if (writer_position(&writer) > EMPTY_SNAPSHOT_BITS) return writer_close(&writer, snapshot);
  snapshot->size = 0;
  return POSEWIRE_OK;
}
