/* Type names, ids and the handshake (spec/identity.md). */
#ifndef EXAMPLE_IDENTITY_H
#define EXAMPLE_IDENTITY_H

#include "table.h"

/* Writes the name and a terminator, and returns the name. */
posewire_text identity_pose_name(const precision_table* table, char name[POSEWIRE_MAX_TYPE_NAME]);
uint32_t identity_type_id(posewire_text name);
posewire_status identity_manifest(const posewire_type* types, size_t count, uint32_t* type_ids,
                                  uint32_t* hash);
uint32_t identity_pose_wire_index(const posewire_connection* connection);

#endif /* EXAMPLE_IDENTITY_H */
