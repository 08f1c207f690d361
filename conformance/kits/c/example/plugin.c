/* Offers the example codec through posewire's C interface. */
#include "identity.h"
#include "narrowing.h"
#include "posewire/codec.h"
#include "receiver.h"
#include "record.h"
#include "rotation.h"
#include "selection.h"
#include "sender.h"

static posewire_status describe_table(posewire_widths widths, posewire_table_info* info) {
  if (!widths_are_valid(widths)) return POSEWIRE_REFUSED;
  const precision_table table = table_for(widths);
  for (size_t slot = 0; slot < POSEWIRE_SLOTS; ++slot) {
    info->widths[slot] = table.widths[slot];
  }
  for (size_t lane = 0; lane < POSEWIRE_LANES; ++lane) {
    info->lanes[lane] = table.lane_bits[lane];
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

/* False if the record is cut short (REC-6, DEL-5). */
static bool parse_record(const precision_table* table, posewire_bytes bytes, pose_record* record) {
  bit_reader reader = reader_open(bytes);
  read_record(&reader, table, record);
  return !reader.failed;
}

static posewire_status output_record(const precision_table* table, const pose_record* record,
                                     posewire_output* output) {
  bit_writer writer = writer_open(output);
  write_record(&writer, table, record);
  return writer_close(&writer, output);
}

static posewire_status encode(posewire_widths widths, const posewire_pose* pose,
                              posewire_output* output, uint32_t* bits) {
  const precision_table table = table_for(widths);
  pose_record record;
  record_from_pose(&table, pose, &record);
  *bits = table.record_bits; /* REC-1 */
  return output_record(&table, &record, output);
}

static posewire_status decode(posewire_widths widths, posewire_bytes bytes, posewire_pose* pose,
                              uint32_t* bits) {
  const precision_table table = table_for(widths);
  pose_record record;
  if (!parse_record(&table, bytes, &record)) return POSEWIRE_REFUSED;
  record_to_pose(&table, &record, pose);
  *bits = table.record_bits;
  return POSEWIRE_OK;
}

static posewire_status delta_encode(posewire_widths widths, posewire_bytes baseline_bytes,
                                    posewire_bytes current_bytes, posewire_output* delta,
                                    uint32_t* bits) {
  const precision_table table = table_for(widths);
  pose_record baseline;
  pose_record current;
  if (!parse_record(&table, baseline_bytes, &baseline)) return POSEWIRE_REFUSED;
  if (!parse_record(&table, current_bytes, &current)) return POSEWIRE_REFUSED;
  bit_writer writer = writer_open(delta);
  write_delta(&writer, &table, &baseline, &current);
  *bits = writer_position(&writer);
  return writer_close(&writer, delta);
}

static posewire_status delta_decode(posewire_widths widths, posewire_bytes baseline,
                                    posewire_bytes delta, posewire_output* output, uint32_t* bits) {
  const precision_table table = table_for(widths);
  pose_record record;
  if (!parse_record(&table, baseline, &record)) return POSEWIRE_REFUSED;
  bit_reader reader = reader_open(delta);
  read_delta(&reader, &table, &record);
  if (reader.failed) return POSEWIRE_REFUSED; /* DEL-5 */
  *bits = reader_position(&reader);
  return output_record(&table, &record, output);
}

/* The state is all in the caller's block. */
static void destroy_nothing(void* state) { (void)state; }

const posewire_codec* posewire_codec_entry(void) {
  static const posewire_codec codec = {
      .abi_version = POSEWIRE_ABI_VERSION,
      .struct_size = sizeof(posewire_codec),
      .name = "C example",
      .version = "1.0.0",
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
      .receiver_destroy = destroy_nothing,
      .sender_size = sender_size,
      .sender_init = sender_init,
      .sender_acknowledge = sender_acknowledge,
      .sender_send = sender_send,
      .sender_destroy = destroy_nothing,
  };
  return &codec;
}
