/* Your codec. Write the functions in the order below and put each in place of its NULL;
 * `make check` checks the ones that are there. posewire/codec.h has their signatures. */
#include "posewire/codec.h"

/* Free here what a receiver or a sender allocated. `state` itself belongs to the caller. */
static void release(void* state) { (void)state; }

const posewire_codec* posewire_codec_entry(void) {
  static const posewire_codec codec = {
      .abi_version = POSEWIRE_ABI_VERSION,
      .struct_size = sizeof(posewire_codec),
      .name = "my codec",
      .version = "0.1.0",

      .table = NULL,   /* to do: spec/table.md; the name and id are in spec/identity.md */
      .uniform = NULL, /* to do: spec/table.md */

      .pack = NULL,   /* to do: spec/rotation.md */
      .unpack = NULL, /* to do: spec/rotation.md */
      .narrow = NULL, /* to do: spec/narrowing.md */
      .widen = NULL,  /* to do: spec/narrowing.md */

      .encode = NULL,       /* to do: spec/record.md, after spec/bits.md */
      .decode = NULL,       /* to do: spec/record.md */
      .delta_encode = NULL, /* to do: spec/delta.md */
      .delta_decode = NULL, /* to do: spec/delta.md */

      .type_id = NULL,  /* to do: spec/identity.md */
      .manifest = NULL, /* to do: spec/identity.md */

      .capture = NULL, /* to do: spec/selection.md */
      .apply = NULL,   /* to do: spec/selection.md */

      .receiver_size = NULL,    /* to do: spec/snapshot.md */
      .receiver_init = NULL,    /* to do: spec/snapshot.md */
      .receiver_receive = NULL, /* to do: spec/snapshot.md */
      .receiver_poses = NULL,   /* to do: spec/snapshot.md */
      .receiver_destroy = release,

      .sender_size = NULL,        /* to do: spec/snapshot.md */
      .sender_init = NULL,        /* to do: spec/snapshot.md */
      .sender_acknowledge = NULL, /* to do: spec/snapshot.md */
      .sender_send = NULL,        /* to do: spec/snapshot.md */
      .sender_destroy = release,

      .lanes_encode = NULL, /* to do: spec/lanes.md */
      .lanes_decode = NULL, /* to do: spec/lanes.md */

      .transform_type = NULL,   /* to do: spec/transform.md */
      .transform_encode = NULL, /* to do: spec/transform.md */
      .transform_decode = NULL, /* to do: spec/transform.md */

      .type = NULL,          /* to do: spec/mixed.md */
      .mixed_size = NULL,    /* to do: spec/mixed.md */
      .mixed_init = NULL,    /* to do: spec/mixed.md */
      .mixed_receive = NULL, /* to do: spec/mixed.md */
      .mixed_records = NULL, /* to do: spec/mixed.md */
      .mixed_destroy = release,

      .feeds_on = 1, /* more snapshots follow one that a receiver refuses */
  };
  return &codec;
}
