/* A value for each entity, in ascending order, in memory that the caller provides. A value's
 * memory is not touched until an entity needs it. */
#ifndef EXAMPLE_ENTITY_MAP_H
#define EXAMPLE_ENTITY_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct entity_key {
  uint32_t entity;
  uint32_t value_index;
} entity_key;

typedef struct entity_map {
  entity_key* keys; /* `count` sorted keys, then up to `values_used` those of freed values */
  unsigned char* values;
  size_t value_size;
  size_t capacity;
  size_t count;
  size_t values_used;
} entity_map;

size_t entity_map_size(size_t capacity, size_t value_size);
/* `memory` has entity_map_size() bytes. Values are aligned as it is, up to 8. */
void entity_map_init(entity_map* map, void* memory, size_t capacity, size_t value_size);

/* The position of the first entity that is not below `entity`. */
size_t entity_map_lower_bound(const entity_map* map, uint32_t entity);
/* NULL if the entity is unknown. */
void* entity_map_find(const entity_map* map, uint32_t entity);
/* Adds an unknown entity and returns its value, uninitialised; or NULL if the map is full. */
void* entity_map_add(entity_map* map, uint32_t entity);
/* Does nothing if the entity is unknown. Lower entities keep their positions. */
void entity_map_remove(entity_map* map, uint32_t entity);

static inline void* entity_map_value_at(const entity_map* map, size_t position) {
  return map->values + map->keys[position].value_index * map->value_size;
}

#endif /* EXAMPLE_ENTITY_MAP_H */
