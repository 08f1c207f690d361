/* Turns a world into snapshots for one receiver (spec/snapshot.md, SND). */
#ifndef EXAMPLE_SENDER_H
#define EXAMPLE_SENDER_H

#include "posewire/codec.h"

size_t sender_size(size_t max_entities);
void sender_init(void* state, const posewire_connection* connection);
void sender_acknowledge(void* state, uint32_t tick);
posewire_status sender_send(void* state, uint32_t tick, const posewire_entity_pose* world,
                            size_t count, posewire_output* snapshot);
void sender_destroy(void* state);

#endif /* EXAMPLE_SENDER_H */
