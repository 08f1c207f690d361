/* NetworkTransform, under an axes mask (spec/transform.md). */
#ifndef EXAMPLE_TRANSFORM_H
#define EXAMPLE_TRANSFORM_H

#include "posewire/codec.h"

posewire_status transform_type(int32_t axes, posewire_type_info* info);
posewire_status transform_encode(int32_t axes, const posewire_transform* transform,
                                 posewire_output* record, uint32_t* bits);
posewire_status transform_decode(int32_t axes, posewire_bytes record, int32_t held,
                                 posewire_transform* transform, uint32_t* bits);

#endif /* EXAMPLE_TRANSFORM_H */
