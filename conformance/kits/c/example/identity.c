#include "identity.h"

#include <string.h>

static const char BARE_NAME[] = "Vixen.Net.Animation.NetworkBones"; /* IDN-1 */
static const uint32_t FNV_OFFSET = 2166136261u;

static uint32_t fnv_step(uint32_t hash, uint32_t unit) { return (hash ^ unit) * 16777619u; }

static bool is_full(const precision_table* table) {
  for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
    if (table->widths[slot] != MAX_WIDTH) return false;
  }
  return true;
}

posewire_text identity_pose_name(const precision_table* table, char name[POSEWIRE_MAX_TYPE_NAME]) {
  size_t size = sizeof BARE_NAME - 1;
  memcpy(name, BARE_NAME, size);
  if (!is_full(table)) { /* IDN-2 */
    name[size++] = '[';
    for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
      name[size++] = "0123456789A"[table->widths[slot]];
    }
    name[size++] = ']';
  }
  name[size] = '\0';
  return (posewire_text){name, size};
}

/* Decodes the UTF-8 character at `*offset`, and steps past it. */
static uint32_t next_code_point(posewire_text text, size_t* offset) {
  const uint32_t lead = (uint8_t)text.data[(*offset)++];
  if (lead < 0x80) return lead;
  unsigned trailing = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  uint32_t code_point = lead & (0x3Fu >> trailing);
  for (; trailing > 0 && *offset < text.size; --trailing) {
    code_point = code_point << 6 | ((uint8_t)text.data[(*offset)++] & 0x3Fu);
  }
  return code_point;
}

/* IDN-3 */
uint32_t identity_type_id(posewire_text name) {
  uint32_t hash = FNV_OFFSET;
  for (size_t offset = 0; offset < name.size;) {
    const uint32_t code_point = next_code_point(name, &offset);
    if (code_point > 0xFFFF) { /* a surrogate pair (IDN-4) */
      hash = fnv_step(hash, 0xD800 + ((code_point - 0x10000) >> 10));
      hash = fnv_step(hash, 0xDC00 + (code_point & 0x3FF));
    } else {
      hash = fnv_step(hash, code_point);
    }
  }
  return hash == 0 ? 1 : hash; /* IDN-5 */
}

static uint32_t pose_type_id(posewire_widths widths) {
  const precision_table table = table_for(widths);
  char name[POSEWIRE_MAX_TYPE_NAME];
  return identity_type_id(identity_pose_name(&table, name));
}

posewire_status identity_manifest(const posewire_type* types, size_t count, uint32_t* type_ids,
                                  uint32_t* hash) {
  /* An insertion sort (IDN-6), which meets any equal id on its way. */
  for (size_t sorted = 0; sorted < count; ++sorted) {
    const posewire_type* type = &types[sorted];
    const uint32_t id = type->is_pose ? pose_type_id(type->widths) : identity_type_id(type->name);
    size_t position = sorted;
    for (; position > 0 && type_ids[position - 1] >= id; --position) {
      if (type_ids[position - 1] == id) return POSEWIRE_REFUSED; /* IDN-7 */
      type_ids[position] = type_ids[position - 1];
    }
    type_ids[position] = id;
  }
  *hash = FNV_OFFSET; /* IDN-8, IDN-9 */
  for (size_t i = 0; i < count; ++i) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      *hash = fnv_step(*hash, type_ids[i] >> shift & 0xFF);
    }
  }
  return POSEWIRE_OK;
}

/* IDN-6 */
uint32_t identity_pose_wire_index(const posewire_connection* connection) {
  const uint32_t pose_id = pose_type_id(connection->widths);
  uint32_t wire_index = 0;
  for (size_t i = 0; i < connection->name_count; ++i) {
    if (identity_type_id(connection->names[i]) < pose_id) ++wire_index;
  }
  return wire_index;
}
