// The options of `trace` that show one character over time.
#pragma once

#include "cli/options.hpp"
#include "trace/pose_log.hpp"
#include "trace/rig.hpp"

namespace posewire::suite {

class CharacterOptions {
 public:
  void add_to(Command& command);
  // It adds the rig's files to `inputs`.
  void read_rig(std::vector<std::string>& inputs);
  void name_slots(GameTypes& types) const;
  const std::optional<std::string>& clip() const { return clip_; }
  const std::optional<SlotRig>& rig() const { return rig_; }

  // These add their warnings to `traced`. The first returns what to tell the user.
  std::string write_clip(const PoseLog& log, Traced& traced, OutputFile& file) const;
  std::string player(const PoseLog& log, Traced& traced) const;
  void check_rig(Traced& traced) const;

 private:
  std::optional<std::string> clip_;
  std::optional<std::string> rig_file_;
  ClipChoice choice_;
  std::optional<SlotRig> rig_;
};

}  // namespace posewire::suite
