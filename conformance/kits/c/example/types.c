#include "types.h"

#include <string.h>

#include "identity.h"

enum { MAX_RUNS = 4 };

/* MIX-6 */
static const struct {
  const char* name;
  int32_t priority;
  lane_run runs[MAX_RUNS];
} TYPES[] = {
    {"Vixen.Net.Replication.NetworkSpawn", 1000, {{3, 32, PLAIN}}},
    {"Vixen.Net.Motion.NetworkParent", 500, {{1, 32, PLAIN}}},
    {"Vixen.Net.Animation.NetworkAnimatorParameters", 25, {{1, 8, PLAIN}, {16, 32, PLAIN}}},
    {"Vixen.Net.Animation.NetworkAnimator", 24, {{1, 16, PLAIN}, {1, 8, OFFSET}, {1, 10, OFFSET}}},
    {"Vixen.Net.Motion.NetworkTransform",
     20,
     {{3, 16, OFFSET}, {1, 2, PLAIN}, {3, 10, OFFSET}, {1, 8, OFFSET}}},
    {"Vixen.Net.Animation.NetworkBones", 20, {{1, 8, PLAIN}, {24, 32, PLAIN}}},
    {"Vixen.Net.Physics.NetworkRigidBody", 15, {{6, 12, OFFSET}, {1, 1, PLAIN}}},
    {"Vixen.Net.Audio.NetworkAudioSource",
     5,
     {{1, 2, PLAIN}, {1, 8, PLAIN}, {1, 8, OFFSET}, {1, 10, OFFSET}}},
};

void add_lanes(posewire_type_info* info, lane_run run) {
  for (int i = 0; i < run.count; ++i) {
    info->lanes[info->lane_count++] = (posewire_lane){run.bits, run.kind == OFFSET};
  }
}

posewire_status engine_type(posewire_text name, posewire_type_info* info) {
  for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; ++i) {
    if (strlen(TYPES[i].name) != name.size) continue;
    if (memcmp(TYPES[i].name, name.data, name.size) != 0) continue;
    info->type_id = identity_type_id(name);
    info->priority = TYPES[i].priority;
    info->lane_count = 0;
    for (size_t run = 0; run < MAX_RUNS; ++run) {
      add_lanes(info, TYPES[i].runs[run]);
    }
    return POSEWIRE_OK;
  }
  return POSEWIRE_REFUSED;
}
