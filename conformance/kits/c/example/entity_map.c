#include "entity_map.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

size_t map_lower_bound(const entity_map* map, uint64_t key) {
  size_t low = 0;
  size_t high = map->count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (map->items[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

void* map_find(const entity_map* map, uint64_t key) {
  const size_t position = map_lower_bound(map, key);
  const bool found = position < map->count && map->items[position].key == key;
  return found ? map->items[position].value : NULL;
}

void* map_insert(entity_map* map, size_t position, uint64_t key, size_t size) {
  void* value = map->count < map->capacity ? malloc(size) : NULL;
  if (!value) return NULL;
  map_item* item = &map->items[position];
  memmove(item + 1, item, (map->count++ - position) * sizeof *item);
  *item = (map_item){key, value};
  return value;
}

static int compare_keys(const void* a, const void* b) {
  const uint64_t first = ((const map_item*)a)->key;
  const uint64_t second = ((const map_item*)b)->key;
  return (first > second) - (first < second);
}

void map_sort(entity_map* map) { qsort(map->items, map->count, sizeof *map->items, compare_keys); }

void map_erase(entity_map* map, size_t first, size_t end) {
  for (size_t position = first; position < end; ++position) {
    free(map->items[position].value);
  }
  memmove(&map->items[first], &map->items[end], (map->count - end) * sizeof *map->items);
  map->count -= end - first;
}
