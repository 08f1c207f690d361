/* Puts your game's client under test. Fill in each "to do"; README.md has the commands.
 *
 * If its snapshots hold more than poses, set the `mixed_` members in place of the `receiver_` ones,
 * give `size` and `start` a posewire_mixed_connection, and check with --registry. `list` then calls
 * holdings->pose, ->transform or ->values for each record, with its wire index. */
#include "posewire/codec.h"

/* The bytes that `state` needs: your client, or a pointer to it. */
static size_t size(size_t max_entities) {
  (void)max_entities;
  return sizeof(void*);
}

/* To do: make a new client in `state`. One that is built for one table can ignore `connection`. */
static void start(void* state, const posewire_connection* connection) {
  (void)state, (void)connection;
}

/* To do: give it the snapshot, and return POSEWIRE_OK, POSEWIRE_STALE or POSEWIRE_REFUSED. */
static posewire_status receive(void* state, posewire_bytes snapshot) {
  (void)state, (void)snapshot;
  return -1; /* reported as an error */
}

/* To do: for each entity that it holds, put the count and rotations in a posewire_float_pose, and
 * call holdings->pose(holdings->context, entity, 0, &pose). */
static void list(const void* state, const posewire_holdings* holdings) {
  (void)state, (void)holdings;
}

/* Free here what the client allocated. `state` itself belongs to the caller. */
static void release(void* state) { (void)state; }

const posewire_codec* posewire_codec_entry(void) {
  static const posewire_codec codec = {
      .abi_version = POSEWIRE_ABI_VERSION,
      .struct_size = sizeof(posewire_codec),
      .name = "my game",
      .version = "0.1.0",
      .receiver_size = size,
      .receiver_init = start,
      .receiver_receive = receive,
      .receiver_holdings = list,
      .receiver_destroy = release,
      .feeds_on = 1, /* as in a game, more snapshots follow one that is refused */
  };
  return &codec;
}
