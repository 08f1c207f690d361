#include "rotation.h"

#include <float.h>
#include <math.h>

/* ROT-9, ROT-13. These need -ffp-contract=off too, which no macro reveals. */
#if defined(__FAST_MATH__) || FLT_EVAL_METHOD == 2
#error "exact rotations need IEEE arithmetic: no -ffast-math and no x87"
#endif

static const double RANGE = 0x1.6a09e6p-1;               /* R */
static const float MIN_SQUARED_LENGTH = 0x1.197998p-40f; /* T */

/* The indices of the kept components, for each selector. */
static const uint8_t KEPT[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};

static inline posewire_quaternion normalise(float x, float y, float z, float w) {
  const float squared_length = ((x * x + y * y) + z * z) + w * w;
  if (squared_length < MIN_SQUARED_LENGTH) return (posewire_quaternion){0, 0, 0, 1}; /* ROT-7 */
  const float scale = 1.0f / sqrtf(squared_length);
  return (posewire_quaternion){x * scale, y * scale, z * scale, w * scale};
}

/* ROT-4 */
static inline uint32_t quantise(float component) {
  const double unit = ((double)component + RANGE) / (2 * RANGE);
  if (unit > 1) return 1023;
  if (!(unit > 0)) return 0; /* NaN too (ROT-8) */
  return (uint32_t)(unit * 1023 + 0.5);
}

/* ROT-10 */
static inline float dequantise(uint32_t level) {
  return (float)(-RANGE + (level / 1023.0) * (2 * RANGE));
}

uint32_t rotation_pack(const posewire_quaternion* rotation) {
  const posewire_quaternion unit = normalise(rotation->x, rotation->y, rotation->z, rotation->w);
  const float q[4] = {unit.x, unit.y, unit.z, unit.w};
  uint32_t selector = 0;
  for (uint32_t i = 1; i < 4; ++i) {
    if (fabsf(q[i]) > fabsf(q[selector])) selector = i; /* ROT-2, ROT-6 */
  }
  const float sign = q[selector] < 0 ? -1.0f : 1.0f; /* ROT-3 */
  const uint32_t a = quantise(sign * q[KEPT[selector][0]]);
  const uint32_t b = quantise(sign * q[KEPT[selector][1]]);
  const uint32_t c = quantise(sign * q[KEPT[selector][2]]);
  return selector | a << 2 | b << 12 | c << 22; /* ROT-5 */
}

void rotation_unpack(uint32_t packed, posewire_quaternion* rotation) {
  const uint32_t selector = packed & 3;
  const float a = dequantise(packed >> 2 & 1023);
  const float b = dequantise(packed >> 12 & 1023);
  const float c = dequantise(packed >> 22);
  const float remainder = 1.0f - ((a * a + b * b) + c * c);
  float q[4];
  q[KEPT[selector][0]] = a;
  q[KEPT[selector][1]] = b;
  q[KEPT[selector][2]] = c;
  q[selector] = remainder > 0 ? sqrtf(remainder) : 0.0f; /* ROT-11, ROT-12 */
  *rotation = normalise(q[0], q[1], q[2], q[3]);         /* ROT-13 */
}
