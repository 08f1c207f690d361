/* posewire's C interface, version 1. C99; no library to link.
 *
 * A codec defines posewire_codec_entry(). Built as a shared library, it is checked with
 * `posewire check --plugin`; the same code is fuzzed by posewire_add_fuzzers().
 *
 * Each function mirrors the operation of the same name in spec/adapter-protocol.md. Any may be
 * NULL. The caller owns every buffer, and no pointer is valid after the call returns.
 *   - An input is exactly as long as stated: reading past it is a fault, and so is changing it.
 *   - An output starts with arbitrary contents: writing past it is a fault.
 *   - After a refusal no output is read. A receiver is then only destroyed, unless it `feeds_on`.
 *   - No pointer is NULL, even where its size is 0. Calls come from one thread.
 *   - `widths` is a list as given to For(). Only `table` and `uniform` get invalid ones.
 *
 * The interface grows by adding members to the end of posewire_codec. A host reads no further
 * than `struct_size`, so a codec built with an older header keeps working. */
#ifndef POSEWIRE_CODEC_H
#define POSEWIRE_CODEC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define POSEWIRE_ABI_VERSION 1

#define POSEWIRE_SLOTS 24
#define POSEWIRE_LANES 25
#define POSEWIRE_MAX_TYPE_NAME 128
#define POSEWIRE_MAX_RECORD_BYTES 97
#define POSEWIRE_MAX_DELTA_BYTES 101
#define POSEWIRE_MAX_SNAPSHOT_BYTES 1201
#define POSEWIRE_MAX_TYPE_LANES 256
#define POSEWIRE_MAX_LANES_BYTES 1120 /* a record or a delta of any lanes */
#define POSEWIRE_MAX_TRANSFORM_BYTES 11

/* Any value but these is reported as an error. */
typedef int32_t posewire_status;
#define POSEWIRE_OK 0
#define POSEWIRE_REFUSED 1
#define POSEWIRE_STALE 2 /* from receiver_receive and mixed_receive alone */

typedef struct posewire_widths {
  const int32_t* values;
  size_t count;
} posewire_widths;

typedef struct posewire_bytes {
  const uint8_t* data;
  size_t size;
} posewire_bytes;

/* Valid UTF-8, with no terminator. It may hold U+0000. */
typedef struct posewire_text {
  const char* data;
  size_t size;
} posewire_text;

/* The caller sets `data` and `capacity`, which is the POSEWIRE_MAX_..._BYTES for what is written.
 * The codec sets `size`, the number of bytes that it wrote. */
typedef struct posewire_output {
  uint8_t* data;
  size_t capacity;
  size_t size;
} posewire_output;

typedef struct posewire_quaternion {
  float x, y, z, w;
} posewire_quaternion;

typedef struct posewire_pose {
  uint32_t count; /* 0..255 */
  uint32_t packed[POSEWIRE_SLOTS];
} posewire_pose;

typedef struct posewire_entity_pose {
  uint32_t entity;
  posewire_pose pose;
} posewire_entity_pose;

typedef struct posewire_table_info {
  int32_t widths[POSEWIRE_SLOTS];
  int32_t lanes[POSEWIRE_LANES];
  uint32_t type_id;
  char type_name[POSEWIRE_MAX_TYPE_NAME]; /* ends at its first zero byte */
} posewire_table_info;

/* A pose replicator with `widths` if `is_pose` is not 0; otherwise the type called `name`. */
typedef struct posewire_type {
  int32_t is_pose;
  posewire_widths widths;
  posewire_text name;
} posewire_type;

/* What a receiver or a sender is set up with. */
typedef struct posewire_connection {
  posewire_widths widths;
  const posewire_text* names; /* the registry's other types */
  size_t name_count;
  size_t max_entities; /* no more different entities than this will ever have a pose */
} posewire_connection;

typedef struct posewire_lane {
  int32_t bits;   /* 1..32 */
  int32_t offset; /* 1 for an offset lane, 0 for a plain one */
} posewire_lane;

typedef struct posewire_lanes {
  const posewire_lane* values;
  size_t count; /* 0..POSEWIRE_MAX_TYPE_LANES */
} posewire_lanes;

typedef struct posewire_transform {
  float position[3];
  posewire_quaternion rotation;
  uint32_t teleports; /* 0..255 */
} posewire_transform;

typedef struct posewire_type_info {
  uint32_t type_id;
  int32_t priority;
  uint32_t lane_count;
  posewire_lane lanes[POSEWIRE_MAX_TYPE_LANES];
  char type_name[POSEWIRE_MAX_TYPE_NAME]; /* ends at its first zero byte; `type` need not set it */
} posewire_type_info;

typedef struct posewire_mixed_type {
  posewire_text name;
  posewire_lanes lanes; /* none if they are unknown */
} posewire_mixed_type;

/* What a receiver of mixed snapshots is set up with. */
typedef struct posewire_mixed_connection {
  const posewire_mixed_type* types; /* in order of registration */
  size_t type_count;
  size_t max_records; /* no more different pairs of entity and type will ever have a record */
} posewire_mixed_connection;

/* Takes one record, padded with zeros. It copies the bytes. */
typedef void (*posewire_record_sink)(void* context, uint32_t entity, uint32_t wire_index,
                                     posewire_bytes record);

/* A pose as a game holds it. Only the first `count` rotations are read. */
typedef struct posewire_float_pose {
  uint32_t count; /* 0..255; a right decoder gives at most POSEWIRE_SLOTS */
  posewire_quaternion rotations[POSEWIRE_SLOTS];
} posewire_float_pose;

/* Takes what a receiver holds, in a game's own terms. Each call copies what it is given. */
typedef struct posewire_holdings {
  void* context; /* the first argument of each function */
  void (*pose)(void* context, uint32_t entity, uint32_t wire_index,
               const posewire_float_pose* pose);
  void (*transform)(void* context, uint32_t entity, uint32_t wire_index,
                    const posewire_transform* transform);
  /* A record of any type: the value of each of its lanes. */
  void (*values)(void* context, uint32_t entity, uint32_t wire_index, const uint32_t* values,
                 size_t count);
} posewire_holdings;

typedef struct posewire_codec {
  uint32_t abi_version; /* POSEWIRE_ABI_VERSION */
  uint32_t struct_size; /* sizeof(posewire_codec) */
  const char* name;
  const char* version;

  /* The `table` operation needs both of these. */
  posewire_status (*table)(posewire_widths widths, posewire_table_info* info);
  posewire_status (*uniform)(int32_t width, posewire_table_info* info);

  uint32_t (*pack)(const posewire_quaternion* rotation);
  void (*unpack)(uint32_t packed, posewire_quaternion* rotation);
  uint32_t (*narrow)(uint32_t packed, int32_t width);
  uint32_t (*widen)(uint32_t narrowed, int32_t width);

  /* `bits` receives the number written; for the decoders, the number read. */
  posewire_status (*encode)(posewire_widths widths, const posewire_pose* pose,
                            posewire_output* record, uint32_t* bits);
  posewire_status (*decode)(posewire_widths widths, posewire_bytes record, posewire_pose* pose,
                            uint32_t* bits);
  posewire_status (*delta_encode)(posewire_widths widths, posewire_bytes baseline,
                                  posewire_bytes current, posewire_output* delta, uint32_t* bits);
  posewire_status (*delta_decode)(posewire_widths widths, posewire_bytes baseline,
                                  posewire_bytes delta, posewire_output* record, uint32_t* bits);

  uint32_t (*type_id)(posewire_text name);
  /* `type_ids` has room for `count` ids. */
  posewire_status (*manifest)(const posewire_type* types, size_t count, uint32_t* type_ids,
                              uint32_t* hash);

  void (*capture)(const posewire_quaternion* rig, size_t joints, const int32_t* selection,
                  size_t selected, posewire_pose* pose);
  /* Returns 1 on a mismatch, else 0. */
  int32_t (*apply)(posewire_quaternion* rig, size_t joints, const int32_t* selection,
                   size_t selected, const posewire_pose* pose);

  /* `receive` needs all of these but receiver_destroy. The caller provides `state`: as many bytes
   * as receiver_size asked for, aligned to 16, with arbitrary contents. It does not move. */
  size_t (*receiver_size)(size_t max_entities);
  void (*receiver_init)(void* state, const posewire_connection* connection);
  posewire_status (*receiver_receive)(void* state, posewire_bytes snapshot);
  /* Lists the poses held, by ascending entity, and returns how many. There is room for
   * max_entities. */
  size_t (*receiver_poses)(const void* state, posewire_entity_pose* poses);
  void (*receiver_destroy)(void* state); /* for codecs that allocate */

  /* `send` needs all of these but sender_destroy; `state` is as for the receiver. */
  size_t (*sender_size)(size_t max_entities);
  void (*sender_init)(void* state, const posewire_connection* connection);
  /* Called only with ticks at which a snapshot was sent. */
  void (*sender_acknowledge)(void* state, uint32_t tick);
  /* Ticks are consecutive. `world` lists each live entity once, in any order; entities are above 0
   * and never return. A size of 0 means that there is nothing to send. Under a --budget above
   * 1,200 bytes, the capacity is one byte more than that budget. */
  posewire_status (*sender_send)(void* state, uint32_t tick, const posewire_entity_pose* world,
                                 size_t count, posewire_output* snapshot);
  void (*sender_destroy)(void* state);

  posewire_status (*lanes_encode)(posewire_lanes lanes, posewire_bytes baseline,
                                  posewire_bytes current, posewire_output* delta, uint32_t* bits);
  posewire_status (*lanes_decode)(posewire_lanes lanes, posewire_bytes baseline,
                                  posewire_bytes delta, posewire_output* record, uint32_t* bits);

  /* Only transform_type gets an invalid mask. The position sweep calls transform_encode. */
  posewire_status (*transform_type)(int32_t axes, posewire_type_info* info);
  posewire_status (*transform_encode)(int32_t axes, const posewire_transform* transform,
                                      posewire_output* record, uint32_t* bits);
  /* If `held` is not 0, `transform` starts as what the entity held. */
  posewire_status (*transform_decode)(int32_t axes, posewire_bytes record, int32_t held,
                                      posewire_transform* transform, uint32_t* bits);

  posewire_status (*type)(posewire_text name, posewire_type_info* info);
  /* `mixed_receive` needs all of these but mixed_destroy; `state` is as for the receiver. */
  size_t (*mixed_size)(const posewire_mixed_connection* connection);
  void (*mixed_init)(void* state, const posewire_mixed_connection* connection);
  posewire_status (*mixed_receive)(void* state, posewire_bytes snapshot);
  /* Calls `sink`, with `context`, once for each entity and type held, in any order. */
  void (*mixed_records)(const void* state, posewire_record_sink sink, void* context);
  void (*mixed_destroy)(void* state);

  /* For languages with panics or exceptions. Says why the calls since its last use went wrong, as
   * UTF-8 that ends at a zero byte; NULL if they did not. The host asks after each request, and
   * then answers `error` whatever the calls returned. */
  const char* (*take_error)(void);

  /* Answers in a game's own terms. Each is used in place of the function that it is named after,
   * which may then be NULL. `values` has room for one for each lane. */
  posewire_status (*decode_floats)(posewire_widths widths, posewire_bytes record,
                                   posewire_float_pose* pose, uint32_t* bits);
  posewire_status (*delta_decode_values)(posewire_widths widths, posewire_bytes baseline,
                                         posewire_bytes delta, uint32_t* values, uint32_t* bits);
  posewire_status (*lanes_decode_values)(posewire_lanes lanes, posewire_bytes baseline,
                                         posewire_bytes delta, uint32_t* values, uint32_t* bits);
  /* In place of receiver_poses: calls holdings->pose for each entity, in any order. The wire index
   * is not read. */
  void (*receiver_holdings)(const void* state, const posewire_holdings* holdings);
  /* In place of mixed_records: makes one of the three calls for each entity and type. */
  void (*mixed_holdings)(const void* state, const posewire_holdings* holdings);

  /* Not 0 if the receivers may be given more snapshots after one that they refused. */
  int32_t feeds_on;
} posewire_codec;

#if defined(_WIN32)
#define POSEWIRE_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define POSEWIRE_EXPORT __attribute__((visibility("default")))
#else
#define POSEWIRE_EXPORT
#endif

/* The one symbol that a codec exports. What it returns stays valid for the whole process. */
POSEWIRE_EXPORT const posewire_codec* posewire_codec_entry(void);

#ifdef __cplusplus
}
#endif

#endif /* POSEWIRE_CODEC_H */
