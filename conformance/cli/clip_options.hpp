// The options of the commands that play clips.
#pragma once

#include <cstdio>

#include "cli/options.hpp"
#include "motion/clip_set.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

class ClipOptions {
 public:
  void add_to(Command& command, const std::string& default_joints) {
    command.repeated("CLIP", "", choice_.paths,
                     "BVH, glTF (.glb, .gltf) or JSON Lines; one or more");
    command.repeated("--joints", "NAME,...", choice_.joints,
                     "The selection: names, patterns such as 'Left*', exclusions such as '!*IK*', "
                     "or engine, which is breadth first (" +
                         default_joints + ')');
    command.repeated("--animation", "NAME", choice_.animations,
                     "A glTF animation to use, by name or as #0, #1, ... (all)");
    command.real("--rate", "HZ", kMinRate, kMaxRate, choice_.rate,
                 "Resample to this many frames a second (the clip's own; 30 for glTF)");
    command.text("--unit", "UNIT", choice_.unit,
                 "The clips' unit: mm, cm, m, in, ft or a number of metres (m for glTF)");
    command.text("--skin", "NAME", choice_.skin,
                 "Which of a glTF file's skeletons, by a skin's name or as #0, #1, ... (the "
                 "largest that is animated)");
    command.text("--unsent", "rest|animated", unsent_,
                 "What the receiver does with the joints that are not sent (rest)");
  }

  ClipChoice choice() const {
    ClipChoice choice = choice_;
    const std::string unsent = lower(unsent_.value_or("rest"));
    if (unsent != "rest" && unsent != "animated")
      throw InputError("--unsent takes rest or animated, not " + in_quotes(unsent));
    if (unsent == "animated") choice.unsent = Unsent::animated;
    return choice;
  }

 private:
  ClipChoice choice_;
  std::optional<std::string> unsent_;
};

inline void print_warnings(const MotionFacts& motion) {
  for (const std::string& warning : motion.warnings)
    std::fputs(("posewire: warning: " + warning + '\n').c_str(), stderr);
}

}  // namespace posewire::suite
