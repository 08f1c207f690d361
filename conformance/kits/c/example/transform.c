#include "transform.h"

#include <string.h>

#include "bits.h"
#include "identity.h"
#include "rotation.h"
#include "types.h"

enum { AXES = 3, ROTATION = 3, PARTS = 4, ALL_PARTS = 15 };
enum { POSITION_BITS = 16, ROTATION_BITS = 32, TELEPORT_BITS = 8 };

static bool has_part(int32_t axes, int part) { return (axes >> part & 1) != 0; }

/* TRF-2, TRF-3 */
static uint32_t quantise(float position) {
  const double unit = ((double)position + 1000) / 2000;
  if (unit > 1) return 65535;
  if (!(unit > 0)) return 0;
  return (uint32_t)(unit * 65535 + 0.5);
}

/* TRF-4, TRF-5 */
static float dequantise(uint32_t level) { return (float)(-1000 + (level / 65535.0) * 2000); }

posewire_status transform_type(int32_t axes, posewire_type_info* info) {
  static const char bare_name[] = "Vixen.Net.Motion.NetworkTransform";
  if (axes < 1 || axes > ALL_PARTS) return POSEWIRE_REFUSED; /* TRF-9 */
  size_t size = sizeof bare_name - 1;
  memcpy(info->type_name, bare_name, size);
  if (axes != ALL_PARTS) { /* TRF-12 */
    info->type_name[size++] = '[';
    for (int part = 0; part < PARTS; ++part) {
      if (has_part(axes, part)) info->type_name[size++] = "XYZR"[part];
    }
    info->type_name[size++] = ']';
  }
  info->type_name[size] = '\0';
  info->type_id = identity_type_id((posewire_text){info->type_name, size});
  info->priority = 20;

  info->lane_count = 0; /* TRF-1, TRF-10 */
  for (int axis = 0; axis < AXES; ++axis) {
    if (has_part(axes, axis)) add_lanes(info, (lane_run){1, POSITION_BITS, OFFSET});
  }
  if (has_part(axes, ROTATION)) {
    add_lanes(info, (lane_run){1, 2, PLAIN});
    add_lanes(info, (lane_run){3, 10, OFFSET});
  }
  add_lanes(info, (lane_run){1, TELEPORT_BITS, OFFSET});
  return POSEWIRE_OK;
}

posewire_status transform_encode(int32_t axes, const posewire_transform* transform,
                                 posewire_output* record, uint32_t* bits) {
  bit_writer writer = writer_open(record);
  for (int axis = 0; axis < AXES; ++axis) {
    if (!has_part(axes, axis)) continue;
    write_field(&writer, quantise(transform->position[axis]), POSITION_BITS);
  }
  if (has_part(axes, ROTATION)) {
    write_field(&writer, rotation_pack(&transform->rotation), ROTATION_BITS); /* TRF-6 */
  }
  write_field(&writer, transform->teleports, TELEPORT_BITS); /* TRF-7 */
  *bits = writer_position(&writer);
  return writer_close(&writer, record);
}

posewire_status transform_decode(int32_t axes, posewire_bytes record, int32_t held,
                                 posewire_transform* transform, uint32_t* bits) {
  posewire_transform decoded = {.rotation = {0, 0, 0, 1}}; /* TRF-11 */
  if (held) decoded = *transform;
  bit_reader reader = reader_open(record);
  for (int axis = 0; axis < AXES; ++axis) {
    if (!has_part(axes, axis)) continue;
    decoded.position[axis] = dequantise(read_field(&reader, POSITION_BITS));
  }
  if (has_part(axes, ROTATION)) {
    rotation_unpack(read_field(&reader, ROTATION_BITS), &decoded.rotation);
  }
  decoded.teleports = read_field(&reader, TELEPORT_BITS);
  if (reader.failed) return POSEWIRE_REFUSED; /* TRF-8 */
  *transform = decoded;
  *bits = reader_position(&reader);
  return POSEWIRE_OK;
}
