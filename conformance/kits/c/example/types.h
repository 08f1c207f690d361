/* The engine's own types (spec/mixed.md). */
#ifndef EXAMPLE_TYPES_H
#define EXAMPLE_TYPES_H

#include "posewire/codec.h"

enum { PLAIN, OFFSET };

/* Several equal lanes. */
typedef struct lane_run {
  int count;
  int32_t bits;
  int32_t kind;
} lane_run;

void add_lanes(posewire_type_info* info, lane_run run);
posewire_status engine_type(posewire_text name, posewire_type_info* info);

#endif /* EXAMPLE_TYPES_H */
