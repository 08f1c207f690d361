/* Which joint travels in which slot (spec/selection.md). */
#ifndef EXAMPLE_SELECTION_H
#define EXAMPLE_SELECTION_H

#include "posewire/codec.h"

void selection_capture(const posewire_quaternion* rig, size_t joints, const int32_t* selection,
                       size_t selected, posewire_pose* pose);
int32_t selection_apply(posewire_quaternion* rig, size_t joints, const int32_t* selection,
                        size_t selected, const posewire_pose* pose);

#endif /* EXAMPLE_SELECTION_H */
