/* Turns snapshots into poses (spec/snapshot.md, RCV). */
#ifndef EXAMPLE_RECEIVER_H
#define EXAMPLE_RECEIVER_H

#include "posewire/codec.h"

size_t receiver_size(size_t max_entities);
void receiver_init(void* state, const posewire_connection* connection);
/* What a refused snapshot held before its fault takes effect, as RCV-12 allows. */
posewire_status receiver_receive(void* state, posewire_bytes snapshot);
size_t receiver_poses(const void* state, posewire_entity_pose* poses);

#endif /* EXAMPLE_RECEIVER_H */
