#include "posewire/narrowing.hpp"

#include "posewire/rotation.hpp"

namespace posewire {

Word narrow(Word packed, Width width) {
  const int dropped = Width::MaxBits - width.bits();  // NAR-5: none at width 10
  Fields fields = split_fields(packed, Width::MaxBits);
  for (Word& level : fields.levels) level >>= dropped;  // NAR-1
  return join_fields(fields, width.bits());
}

// A narrow level stands for a run of full ones. Filling the lost bits with zeros would always err
// downward; taking the middle of the run halves the worst error.
Word widen(Word lane, Width width) {
  const int dropped = Width::MaxBits - width.bits();
  const Word midpoint = dropped == 0 ? 0 : Word{1} << (dropped - 1);  // NAR-5
  Fields fields = split_fields(lane, width.bits());
  for (Word& level : fields.levels) level = level << dropped | midpoint;  // NAR-3
  return join_fields(fields, Width::MaxBits);
}

}  // namespace posewire
