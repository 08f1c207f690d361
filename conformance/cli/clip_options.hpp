// The options of the commands that play clips.
#pragma once

#include <cstdio>

#include "cli/options.hpp"
#include "motion/clip_set.hpp"

namespace posewire::suite {

class ClipOptions {
 public:
  void add_to(Command& command) {
    command.repeated("CLIP", "", choice_.paths,
                     "BVH, glTF (.glb, .gltf) or JSON Lines; one or more");
    command.repeated("--joints", "NAME,...", choice_.joints,
                     "The selection, by name (breadth first from the root)");
    command.repeated("--animation", "NAME", choice_.animations,
                     "A glTF animation to use, by name or as #0, #1, ... (all)");
    command.real("--rate", "HZ", kMinRate, kMaxRate, choice_.rate,
                 "Resample to this many frames a second (the clip's own; 30 for glTF)");
    command.text("--unit", "UNIT", choice_.unit,
                 "The clips' unit: mm, cm, m, in or ft (m for glTF)");
  }

  ClipSet open() const {
    ClipChoice choice = choice_;
    choice.joints = comma_separated(choice.joints);
    return ClipSet(choice);
  }

 private:
  ClipChoice choice_;
};

inline void print_warnings(const MotionFacts& motion) {
  for (const std::string& warning : motion.warnings)
    std::fputs(("posewire: warning: " + warning + '\n').c_str(), stderr);
}

}  // namespace posewire::suite
