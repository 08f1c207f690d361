#include "selection.h"

#include <stdbool.h>

#include "rotation.h"

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static bool rig_has(size_t joints, int32_t joint) { return joint >= 0 && (size_t)joint < joints; }

void selection_capture(const posewire_quaternion* rig, size_t joints, const int32_t* selection,
                       size_t selected, posewire_pose* pose) {
  *pose = (posewire_pose){.count = (uint32_t)smaller(selected, POSEWIRE_SLOTS)}; /* SEL-2, SEL-4 */
  for (size_t slot = 0; slot < pose->count; ++slot) {                            /* SEL-1, SEL-3 */
    const int32_t joint = selection[slot];
    pose->packed[slot] = rig_has(joints, joint) ? rotation_pack(&rig[joint]) : PACKED_IDENTITY;
  }
}

int32_t selection_apply(posewire_quaternion* rig, size_t joints, const int32_t* selection,
                        size_t selected, const posewire_pose* pose) {
  const size_t slots = smaller(smaller(pose->count, selected), POSEWIRE_SLOTS); /* SEL-5 */
  for (size_t slot = 0; slot < slots; ++slot) {
    const int32_t joint = selection[slot];
    if (rig_has(joints, joint)) rotation_unpack(pose->packed[slot], &rig[joint]); /* SEL-6 */
  }
  return pose->count != selected; /* SEL-7 */
}
