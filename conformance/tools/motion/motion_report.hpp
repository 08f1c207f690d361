// What the reports of `measure` and `fit` have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "motion/clip_set.hpp"
#include "support/json_writer.hpp"

namespace posewire::suite {

// "walk.bvh", "Fox.glb (Run)", "Fox.glb" for several of its animations, or "3 files".
std::string motion_title(const MotionFacts& motion);
// "524 frames at 120 Hz, 24 of 31 joints sent"
std::string motion_summary(const MotionFacts& motion);
// "kbit/s at 120 Hz"
std::string bandwidth_unit(const MotionFacts& motion);
// "cm", or "the clip's units"
std::string distance_unit(const MotionFacts& motion);
std::optional<std::string> left_out_note(const MotionFacts& motion);

// Members of the object that `json` is in.
void put_motion(JsonWriter& json, const MotionFacts& motion);

// Each as a paragraph, within 100 columns.
std::string notes_text(const std::vector<std::string>& notes);
std::string notes_html(const std::vector<std::string>& notes);

}  // namespace posewire::suite
