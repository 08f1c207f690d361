// A character's poses as a JSON Lines clip, which docs/motion.md describes.
#pragma once

#include "support/output_file.hpp"
#include "trace/pose_log.hpp"
#include "trace/rig.hpp"

namespace posewire::suite {

struct ExportedClip {
  std::uint64_t frames = 0;
  std::uint64_t held = 0;  // frames that repeat the one before, since no pose came for their tick
  std::optional<double> rate;
};

ExportedClip write_clip(const PoseTrack& track, const Table& table, const SlotRig& rig,
                        OutputFile& file);

}  // namespace posewire::suite
