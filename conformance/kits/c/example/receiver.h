/* Turns snapshots into records (spec/snapshot.md, spec/mixed.md). A receiver of poses is a mixed
 * one that knows the lanes of a single type. */
#ifndef EXAMPLE_RECEIVER_H
#define EXAMPLE_RECEIVER_H

#include "posewire/codec.h"

size_t receiver_size(size_t max_entities);
void receiver_init(void* state, const posewire_connection* connection);
size_t receiver_poses(const void* state, posewire_entity_pose* poses);
/* The same poses, in floats. */
void receiver_holdings(const void* state, const posewire_holdings* holdings);

size_t mixed_size(const posewire_mixed_connection* connection);
void mixed_init(void* state, const posewire_mixed_connection* connection);
void mixed_records(const void* state, posewire_record_sink sink, void* context);

/* What a refused snapshot held before its fault takes effect, as RCV-12 allows. */
posewire_status receiver_receive(void* state, posewire_bytes snapshot);
void receiver_destroy(void* state);

#endif /* EXAMPLE_RECEIVER_H */
