#pragma once

#include <fmt/format.h>

#include "helpers.hpp"
#include "motion/measure.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {

inline std::unique_ptr<Clip> clip_of(const std::string& text) {
  return open_clip(TextFile::from_memory("clip", text));
}

inline Measurement measured_with(ClipSet clips, const std::vector<Table>& tables,
                                 const std::optional<LinkQuality>& link = std::nullopt) {
  Measurement measurement{.link = link};
  for (const Table& table : tables) measurement.tables.push_back({"table", table});
  measure_clips(clips, reference_answer, measurement);
  return measurement;
}

}  // namespace posewire::suite
