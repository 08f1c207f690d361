#pragma once

#include <fmt/format.h>

#include "fit/fit.hpp"
#include "helpers.hpp"
#include "motion/measure.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {

inline std::unique_ptr<Clip> clip_of(const std::string& text) {
  return open_clip(TextFile::from_memory("clip", text));
}

inline ClipSet clips_of(const std::string& text, const std::vector<std::string>& joints = {},
                        Unsent unsent = Unsent::at_rest) {
  return {character_of(clip_of(text), Replay::allowed), {.joints = joints, .unsent = unsent}};
}

inline FitAnswer fitted(ClipSet clips, const std::vector<std::string>& within,
                        const FitOptions& options = {.on_frames_only = true}) {
  ErrorBudget budget = parse_budget(within, clips);
  std::vector<FitCharacter> cast;
  cast.push_back({std::move(clips), std::move(budget)});
  return fit_table(cast, options);
}

inline Measurement measured_with(ClipSet clips, const std::vector<Table>& tables,
                                 const std::optional<LinkQuality>& link = std::nullopt) {
  Measurement measurement{.link = link};
  for (const Table& table : tables) measurement.tables.push_back({"table", table});
  measure_clips(clips, reference_answer, measurement);
  return measurement;
}

}  // namespace posewire::suite
