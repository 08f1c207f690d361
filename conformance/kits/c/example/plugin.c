/* Offers the example codec through posewire's C interface. */
#include "identity.h"
#include "lanes.h"
#include "narrowing.h"
#include "posewire/codec.h"
#include "receiver.h"
#include "record.h"
#include "rotation.h"
#include "selection.h"
#include "sender.h"
#include "transform.h"
#include "types.h"

static posewire_status describe_table(posewire_widths widths, posewire_table_info* info) {
  if (!widths_are_valid(widths)) return POSEWIRE_REFUSED;
  const precision_table table = table_for(widths);
  for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
    info->widths[slot] = table.widths[slot];
  }
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    info->lanes[lane] = table.lanes[lane].bits;
  }
  info->type_id = identity_type_id(identity_pose_name(&table, info->type_name));
  return POSEWIRE_OK;
}

/* TAB-5 */
static posewire_status describe_uniform(int32_t width, posewire_table_info* info) {
  int32_t widths[POSEWIRE_SLOTS];
  for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
    widths[slot] = width;
  }
  return describe_table((posewire_widths){widths, POSEWIRE_SLOTS}, info);
}

/* False if the record is cut short (REC-6, DEL-5, LAN-8). */
static bool parse_record(posewire_lanes lanes, posewire_bytes bytes, uint32_t* record) {
  bit_reader reader = reader_open(bytes);
  read_record(&reader, lanes, record);
  return !reader.failed;
}

static posewire_status output_record(posewire_lanes lanes, const uint32_t* record,
                                     posewire_output* output) {
  bit_writer writer = writer_open(output);
  write_record(&writer, lanes, record);
  return writer_close(&writer, output);
}

static posewire_status encode(posewire_widths widths, const posewire_pose* pose,
                              posewire_output* output, uint32_t* bits) {
  const precision_table table = table_for(widths);
  pose_record record;
  record_from_pose(&table, pose, &record);
  *bits = table.record_bits; /* REC-1 */
  return output_record(table_lanes(&table), record.lanes, output);
}

static posewire_status decode(posewire_widths widths, posewire_bytes bytes, posewire_pose* pose,
                              uint32_t* bits) {
  const precision_table table = table_for(widths);
  pose_record record;
  if (!parse_record(table_lanes(&table), bytes, record.lanes)) return POSEWIRE_REFUSED;
  record_to_pose(&table, &record, pose);
  *bits = table.record_bits;
  return POSEWIRE_OK;
}

static posewire_status lanes_encode(posewire_lanes lanes, posewire_bytes baseline_bytes,
                                    posewire_bytes current_bytes, posewire_output* delta,
                                    uint32_t* bits) {
  uint32_t baseline[POSEWIRE_MAX_TYPE_LANES];
  uint32_t current[POSEWIRE_MAX_TYPE_LANES];
  if (!parse_record(lanes, baseline_bytes, baseline)) return POSEWIRE_REFUSED;
  if (!parse_record(lanes, current_bytes, current)) return POSEWIRE_REFUSED;
  bit_writer writer = writer_open(delta);
  write_delta(&writer, lanes, baseline, current);
  *bits = writer_position(&writer);
  return writer_close(&writer, delta);
}

static posewire_status lanes_decode(posewire_lanes lanes, posewire_bytes baseline,
                                    posewire_bytes delta, posewire_output* output, uint32_t* bits) {
  uint32_t record[POSEWIRE_MAX_TYPE_LANES];
  if (!parse_record(lanes, baseline, record)) return POSEWIRE_REFUSED;
  bit_reader reader = reader_open(delta);
  read_delta(&reader, lanes, record);
  if (reader.failed) return POSEWIRE_REFUSED; /* DEL-5 */
  *bits = reader_position(&reader);
  return output_record(lanes, record, output);
}

/* A pose's delta is that of its lanes, which are all plain. */
static posewire_status delta_encode(posewire_widths widths, posewire_bytes baseline,
                                    posewire_bytes current, posewire_output* delta,
                                    uint32_t* bits) {
  const precision_table table = table_for(widths);
  return lanes_encode(table_lanes(&table), baseline, current, delta, bits);
}

static posewire_status delta_decode(posewire_widths widths, posewire_bytes baseline,
                                    posewire_bytes delta, posewire_output* output, uint32_t* bits) {
  const precision_table table = table_for(widths);
  return lanes_decode(table_lanes(&table), baseline, delta, output, bits);
}

const posewire_codec* posewire_codec_entry(void) {
  static const posewire_codec codec = {
      .abi_version = POSEWIRE_ABI_VERSION,
      .struct_size = sizeof(posewire_codec),
      .name = "C example",
      .version = "1.2.0",
      .table = describe_table,
      .uniform = describe_uniform,
      .pack = rotation_pack,
      .unpack = rotation_unpack,
      .narrow = narrow_word,
      .widen = widen_lane,
      .encode = encode,
      .decode = decode,
      .delta_encode = delta_encode,
      .delta_decode = delta_decode,
      .type_id = identity_type_id,
      .manifest = identity_manifest,
      .capture = selection_capture,
      .apply = selection_apply,
      .receiver_size = receiver_size,
      .receiver_init = receiver_init,
      .receiver_receive = receiver_receive,
      .receiver_poses = receiver_poses,
      .receiver_destroy = receiver_destroy,
      .sender_size = sender_size,
      .sender_init = sender_init,
      .sender_acknowledge = sender_acknowledge,
      .sender_send = sender_send,
      .sender_destroy = sender_destroy,
      .lanes_encode = lanes_encode,
      .lanes_decode = lanes_decode,
      .transform_type = transform_type,
      .transform_encode = transform_encode,
      .transform_decode = transform_decode,
      .type = engine_type,
      .mixed_size = mixed_size,
      .mixed_init = mixed_init,
      .mixed_receive = receiver_receive,
      .mixed_records = mixed_records,
      .mixed_destroy = receiver_destroy,
      .feeds_on = 1,
  };
  return &codec;
}
