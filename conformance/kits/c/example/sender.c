/* Every record is sent as captured on its snapshot's tick, so no entry needs an age. */
#include "sender.h"

#include "entity_map.h"
#include "identity.h"
#include "snapshot.h"

enum {
  BUDGET_BITS = 9600,
  EMPTY_SNAPSHOT_BITS = TICK_BITS + 2,
  ENTRY_FLAG_BITS = 3,
  RESEND_TICKS = 4, /* SND-8 allows 20 */
};

typedef enum entity_status {
  ENTITY_LIVE,
  ENTITY_GONE,   /* its removal is owed, and has not been listed yet */
  ENTITY_LISTED, /* as removed, in every snapshot from `first_listed_tick` on */
} entity_status;

typedef struct tracked_entity {
  entity_status status;
  uint32_t last_seen_tick;
  uint32_t first_listed_tick;
  uint32_t acknowledged; /* a bit for each index of `sent` */
  pose_record current;
  record_history sent;
} tracked_entity;

/* The map's memory follows this in the caller's block. */
typedef struct pose_sender {
  precision_table table;
  uint32_t wire_index;
  uint32_t first_in_turn; /* entries start at this entity, so that a full budget starves none */
  entity_map entities;    /* of tracked_entity */
} pose_sender;

size_t sender_size(size_t max_entities) {
  return sizeof(pose_sender) + entity_map_size(max_entities, sizeof(tracked_entity));
}

void sender_init(void* state, const posewire_connection* connection) {
  pose_sender* sender = state;
  *sender = (pose_sender){
      .table = table_for(connection->widths),
      .wire_index = identity_pose_wire_index(connection),
  };
  entity_map_init(&sender->entities, sender + 1, connection->max_entities, sizeof(tracked_entity));
}

void sender_acknowledge(void* state, uint32_t tick) {
  entity_map* entities = &((pose_sender*)state)->entities;
  for (size_t position = entities->count; position-- > 0;) {
    tracked_entity* tracked = entity_map_value_at(entities, position);
    if (tracked->status == ENTITY_LIVE) {
      for (unsigned index = 0; index < tracked->sent.count; ++index) {
        if (tracked->sent.ticks[index] == tick) tracked->acknowledged |= 1u << index;
      }
    } else if (tracked->status == ENTITY_LISTED &&
               !tick_is_after(tracked->first_listed_tick, tick)) {
      entity_map_remove(entities, entities->keys[position].entity); /* SND-6, SND-9 */
    }
  }
}

static bool capture_world(pose_sender* sender, uint32_t tick, const posewire_entity_pose* world,
                          size_t count) {
  for (size_t i = 0; i < count; ++i) {
    tracked_entity* tracked = entity_map_find(&sender->entities, world[i].entity);
    const bool is_new = !tracked || tracked->status != ENTITY_LIVE;
    if (!tracked) tracked = entity_map_add(&sender->entities, world[i].entity);
    if (!tracked) return false;
    if (is_new) {
      tracked->status = ENTITY_LIVE;
      tracked->acknowledged = 0;
      history_clear(&tracked->sent);
    }
    tracked->last_seen_tick = tick;
    record_from_pose(&sender->table, &world[i].pose, &tracked->current);
  }
  return true;
}

static void mark_gone_entities(entity_map* entities, uint32_t tick) {
  for (size_t position = entities->count; position-- > 0;) {
    tracked_entity* tracked = entity_map_value_at(entities, position);
    if (tracked->status != ENTITY_LIVE || tracked->last_seen_tick == tick) continue;
    tracked->status = ENTITY_GONE;
    /* The receiver never heard of it, so no removal is owed. */
    if (tracked->sent.count == 0) entity_map_remove(entities, entities->keys[position].entity);
  }
}

/* Leaves room for the bits that end the two lists (SND-1). */
static bool has_room(const bit_writer* writer, uint32_t bits, uint32_t lists_open) {
  return writer_position(writer) + bits + lists_open <= BUDGET_BITS;
}

/* Lists the entities that have `status`, as far as they fit (SND-6). */
static void write_removals(bit_writer* writer, entity_map* entities, entity_status status,
                           uint32_t tick) {
  for (size_t position = 0; position < entities->count; ++position) {
    tracked_entity* tracked = entity_map_value_at(entities, position);
    const uint32_t entity = entities->keys[position].entity;
    if (tracked->status != status || !has_room(writer, 1 + varint_bits(entity), 2)) continue;
    write_flag(writer, true);
    write_varint(writer, entity);
    if (status == ENTITY_GONE) {
      tracked->status = ENTITY_LISTED;
      tracked->first_listed_tick = tick;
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
  unsigned repeats = 0;
  for (; repeats < sent->count; ++repeats) {
    const unsigned index = history_index(sent, repeats);
    if (!records_equal(&sent->records[index], &tracked->current)) break;
    if (is_acknowledged(tracked, index)) return false;
  }
  return repeats == 0 || tick - sent->ticks[sent->newest] >= RESEND_TICKS;
}

typedef struct entry_body {
  const pose_record* baseline; /* NULL for a whole record */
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
    const pose_record* baseline = &tracked->sent.records[index];
    const uint32_t bits = delta_bits(table, baseline, &tracked->current);
    /* SND-4. Only SND-5 excuses a delta that its distance makes longer than the record. */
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
    write_delta(writer, &sender->table, body.baseline, &tracked->current);
  } else {
    write_record(writer, &sender->table, &tracked->current);
  }
  history_add(&tracked->sent, tick, &tracked->current);
  tracked->acknowledged &= ~(1u << tracked->sent.newest);
  return true;
}

static void write_entries(bit_writer* writer, pose_sender* sender, uint32_t tick) {
  const entity_map* entities = &sender->entities;
  size_t position = entity_map_lower_bound(entities, sender->first_in_turn);
  bool held_back = false;
  for (size_t visited = 0; visited < entities->count; ++visited, ++position) {
    if (position == entities->count) position = 0;
    tracked_entity* tracked = entity_map_value_at(entities, position);
    if (tracked->status != ENTITY_LIVE || !needs_entry(tracked, tick)) continue; /* SND-2 */
    const uint32_t entity = entities->keys[position].entity;
    if (!write_entry(writer, sender, entity, tracked, tick) && !held_back) {
      held_back = true;
      sender->first_in_turn = entity;
    }
  }
}

posewire_status sender_send(void* state, uint32_t tick, const posewire_entity_pose* world,
                            size_t count, posewire_output* snapshot) {
  pose_sender* sender = state;
  if (snapshot->capacity < BUDGET_BITS / 8) return POSEWIRE_REFUSED;
  if (!capture_world(sender, tick, world, count)) return POSEWIRE_REFUSED;
  mark_gone_entities(&sender->entities, tick);

  bit_writer writer = writer_open(snapshot);
  write_field(&writer, tick, TICK_BITS);
  /* Repeats go first. They fitted before, so none is ever missed, and one tick is enough to tell
   * which snapshots listed a removal. */
  write_removals(&writer, &sender->entities, ENTITY_LISTED, tick);
  write_removals(&writer, &sender->entities, ENTITY_GONE, tick);
  write_flag(&writer, false);
  write_entries(&writer, sender, tick);
  write_flag(&writer, false);
  if (writer_position(&writer) > EMPTY_SNAPSHOT_BITS) return writer_close(&writer, snapshot);
  snapshot->size = 0;
  return POSEWIRE_OK;
}
