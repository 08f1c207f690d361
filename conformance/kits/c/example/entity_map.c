#include "entity_map.h"

#include <string.h>

size_t entity_map_size(size_t capacity, size_t value_size) {
  return capacity * (sizeof(entity_key) + value_size);
}

void entity_map_init(entity_map* map, void* memory, size_t capacity, size_t value_size) {
  *map = (entity_map){
      .keys = memory,
      .values = (unsigned char*)memory + capacity * sizeof(entity_key),
      .value_size = value_size,
      .capacity = capacity,
  };
}

size_t entity_map_lower_bound(const entity_map* map, uint32_t entity) {
  size_t low = 0;
  size_t high = map->count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (map->keys[middle].entity < entity) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static bool is_at(const entity_map* map, size_t position, uint32_t entity) {
  return position < map->count && map->keys[position].entity == entity;
}

void* entity_map_find(const entity_map* map, uint32_t entity) {
  const size_t position = entity_map_lower_bound(map, entity);
  return is_at(map, position, entity) ? entity_map_value_at(map, position) : NULL;
}

void* entity_map_add(entity_map* map, uint32_t entity) {
  if (map->count == map->capacity) return NULL;
  const bool can_reuse = map->count < map->values_used;
  const uint32_t value_index =
      can_reuse ? map->keys[map->count].value_index : (uint32_t)map->values_used++;
  const size_t position = entity_map_lower_bound(map, entity);
  entity_key* key = &map->keys[position];
  memmove(key + 1, key, (map->count - position) * sizeof *key);
  *key = (entity_key){entity, value_index};
  ++map->count;
  return entity_map_value_at(map, position);
}

void entity_map_remove(entity_map* map, uint32_t entity) {
  const size_t position = entity_map_lower_bound(map, entity);
  if (!is_at(map, position, entity)) return;
  entity_key* key = &map->keys[position];
  const entity_key freed = *key;
  --map->count;
  memmove(key, key + 1, (map->count - position) * sizeof *key);
  map->keys[map->count] = freed;
}
