#include "motion/motion_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/escape.hpp"

namespace posewire::suite {

std::string motion_title(const MotionFacts& motion) {
  const std::vector<ClipFacts>& clips = motion.clips;
  if (clips.size() == 1) return clips[0].name();
  std::size_t files = 1;
  for (std::size_t i = 1; i < clips.size(); ++i) files += clips[i].path != clips[i - 1].path;
  return files == 1 ? clips[0].path : counted(files, "file");
}

std::string motion_summary(const MotionFacts& motion) {
  const bool assumed = std::any_of(motion.clips.begin(), motion.clips.end(),
                                   [](const ClipFacts& clip) { return clip.rate_is_assumed; });
  return fmt::format("{}{} at {:.4g} Hz{}, {} of {} sent",
                     motion.clips.size() > 1 ? counted(motion.clips.size(), "clip") + ", " : "",
                     counted(motion.frames(), "frame"), motion.rate(),
                     assumed ? " (assumed: the clip has no rate)" : "", motion.slots.size(),
                     counted(motion.names.size(), "joint"));
}

std::string bandwidth_unit(const MotionFacts& motion) {
  return fmt::format("kbit/s at {:.4g} Hz", motion.rate());
}

std::string distance_unit(const MotionFacts& motion) {
  return std::string(motion.unit ? motion.unit->name : "the clip's units");
}

std::string length_text(const MotionFacts& motion, double distance) {
  return fmt::format("{:.4g} {}", distance, motion.unit ? motion.unit->name : "units");
}

std::string moment_text(const MotionFacts& motion, Moment moment) {
  return fmt::format("frame {:.10g}{}", std::round(100 * moment.frame) / 100,
                     motion.clips.size() > 1 ? " of " + motion.clips[moment.clip].name() : "");
}

std::string miss_text(const MotionFacts& motion, const SkinMiss& miss) {
  return fmt::format("{}, at {} in {}", length_text(motion, miss.distance),
                     motion.names[miss.joint], moment_text(motion, miss.moment));
}

std::optional<std::string> left_out_note(const MotionFacts& motion) {
  if (motion.left_out.empty()) return std::nullopt;
  return fmt::format("{} left out of the selection: {}. Choose with --joints.",
                     counted(motion.left_out.size(), "moving joint") +
                         (motion.left_out.size() == 1 ? " is" : " are"),
                     excerpt(join(motion.left_out, ", "), 1500));
}

void put_motion(JsonWriter& json, const MotionFacts& motion) {
  json.member("clip", motion.clips.size() == 1 ? motion.clips[0].path : motion_title(motion));
  json.member("frames", motion.frames()).member("rate", motion.rate());
  if (motion.unit) json.member("unit", motion.unit->name);
  if (motion.unit) json.member("metres_per_unit", motion.unit->metres);
  if (motion.size > 0) json.member("size", motion.size);
  json.member("joints", motion.names.size()).key("selection").array(motion.slots);
  json.key("selection_indices").array(motion.selection);
  json.key("left_out").array(motion.left_out).key("clips").begin_array();
  for (const ClipFacts& clip : motion.clips) {
    json.begin_object().member("clip", clip.path);
    if (!clip.animation.empty()) json.member("animation", clip.animation);
    json.member("frames", clip.frames).member("rate", clip.rate).end_object();
  }
  json.end_array();
}

void put_budget(JsonWriter& json, const MotionFacts& motion, const ErrorBudget& budget) {
  json.member("within", budget.distance).key("within_by_joint").begin_object();
  for (const auto& [joint, distance] : budget.by_joint) json.member(motion.names[joint], distance);
  json.end_object();
}

std::string notes_text(const std::vector<std::string>& notes) {
  constexpr std::size_t kColumns = 100;
  std::string text;
  for (const std::string& note : notes) {
    std::size_t column = kColumns;
    for (const std::string_view word : split(note, " ")) {
      const bool fits = column + 1 + word.size() <= kColumns;
      column = word.size() + (fits ? column + 1 : 0);
      (text += fits ? ' ' : '\n') += printable(word);
    }
    text += '\n';
  }
  return text;
}

std::string notes_html(const std::vector<std::string>& notes) {
  std::string html;
  for (const std::string& note : notes)
    html += "<p class=\"cause\">" + markup_escaped(note) + "</p>\n";
  return html;
}

}  // namespace posewire::suite
