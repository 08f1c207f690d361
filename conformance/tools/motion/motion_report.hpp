// What the reports of `measure` and `fit` have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "motion/budget.hpp"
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
// "0.02 m"
std::string length_text(const MotionFacts& motion, double distance);
// "frame 12", or "frame 12.5 of leap.bvh"
std::string moment_text(const MotionFacts& motion, Moment moment);
// "0.02 m, at LeftFoot in frame 12"
std::string miss_text(const MotionFacts& motion, const SkinMiss& miss);
std::optional<std::string> left_out_note(const MotionFacts& motion);

// Members of the object that `json` is in.
void put_motion(JsonWriter& json, const MotionFacts& motion);
void put_budget(JsonWriter& json, const MotionFacts& motion, const ErrorBudget& budget);

// Each as a paragraph, within 100 columns.
std::string notes_text(const std::vector<std::string>& notes);
std::string notes_html(const std::vector<std::string>& notes);

}  // namespace posewire::suite
