/* A quaternion in 32 bits (spec/rotation.md). */
#ifndef EXAMPLE_ROTATION_H
#define EXAMPLE_ROTATION_H

#include "posewire/codec.h"

#define PACKED_IDENTITY UINT32_C(0x80200803)

uint32_t rotation_pack(const posewire_quaternion* rotation);
void rotation_unpack(uint32_t packed, posewire_quaternion* rotation);

#endif /* EXAMPLE_ROTATION_H */
