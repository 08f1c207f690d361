/* Values that come from malloc, in ascending order of their keys. */
#ifndef EXAMPLE_ENTITY_MAP_H
#define EXAMPLE_ENTITY_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct map_item {
  uint64_t key;
  void* value;
} map_item;

typedef struct entity_map {
  map_item* items;
  size_t count;
  size_t capacity;
} entity_map;

/* The position of the first key that is not below `key`. */
size_t map_lower_bound(const entity_map* map, uint64_t key);
/* NULL if the key is unknown. */
void* map_find(const entity_map* map, uint64_t key);
/* Returns a new value of `size` bytes, or NULL if there is no room. */
void* map_insert(entity_map* map, size_t position, uint64_t key, size_t size);
/* Restores the order, after many insertions at the end. */
void map_sort(entity_map* map);
/* Frees the values from position `first` up to `end`, and closes the gap. */
void map_erase(entity_map* map, size_t first, size_t end);

#endif /* EXAMPLE_ENTITY_MAP_H */
