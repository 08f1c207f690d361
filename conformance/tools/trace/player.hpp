// The part of the page that plays a character as a stick figure. player.js draws it.
#pragma once

#include "trace/pose_log.hpp"
#include "trace/rig.hpp"

namespace posewire::suite {

// Of the character that most needs looking at: the one that the user's codec gets wrong, or else
// the one with the largest jump. Empty if there is none.
std::string player_html(const Traced& traced, const PoseLog& log, const SlotRig& rig);

}  // namespace posewire::suite
