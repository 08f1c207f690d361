#include "cli/trace_character.hpp"

#include <set>

#include "protocol/table_text.hpp"
#include "support/escape.hpp"
#include "trace/clip_export.hpp"
#include "trace/player.hpp"

namespace posewire::suite {

void CharacterOptions::add_to(Command& command) {
  command.text("--clip", "FILE", clip_,
               "Write the entity's poses as a clip for `measure` and `fit`");
  command.text("--rig", "CLIP", rig_file_,
               "The character's skeleton, from BVH, glTF or JSON Lines; the page then plays it");
  command.repeated("--joints", "NAME,...", choice_.joints,
                   "The rig's joints in the order of the slots, as for `measure` (engine)");
  command.text("--skin", "NAME", choice_.skin,
               "Which of a glTF file's skeletons, as for `measure`");
}

void CharacterOptions::read_rig(std::vector<std::string>& inputs) {
  if (!rig_file_ && (!choice_.joints.empty() || choice_.skin))
    throw InputError("--joints and --skin choose from a rig; give --rig CLIP");
  if (!rig_file_) return;
  choice_.paths = {*rig_file_};
  choice_.is_for_its_rig = true;
  const ClipSet clips(choice_);
  rig_ = SlotRig::of(clips);
  for (const std::string& file : clips.files()) inputs.push_back(file);
}

void CharacterOptions::name_slots(GameTypes& types) const {
  if ((rig_file_ || clip_) && !types.poses())
    throw InputError(
        fmt::format("--clip and --rig are for poses, and the registry has no {}", kBareName));
  if (rig_) types.by_index[types.poses().value()].joints = rig_->slot_names();
}

void CharacterOptions::check_rig(Traced& traced) const {
  if (!rig_) return;
  for (const TracedConnection& connection : traced.connections) {
    for (const auto& [key, values] : connection.state) {
      if (key.second != traced.types.poses() || values[0] == rig_->selection.size()) continue;
      traced.warnings.push_back(
          fmt::format("Entity {} has {} in its pose, and {} are chosen from the rig. It may have "
                      "another rig, or other --joints.",
                      key.first, counted(values[0], "joint"), rig_->selection.size()));
      return;
    }
  }
}

std::string CharacterOptions::write_clip(const PoseLog& log, Traced& traced,
                                         OutputFile& file) const {
  const std::vector<const PoseTrack*> tracks = log.tracks(traced);
  std::set<Entity> entities;
  for (const PoseTrack* track : tracks) entities.insert(track->entity);
  if (entities.size() > 1)
    throw InputError("--clip is of one character; give --entity with one of " +
                     excerpt(join(entities, ", "), 200));
  Word slots = 0;
  for (std::size_t i = 0; !tracks.empty() && i < tracks[0]->poses.size(); ++i)
    slots = std::max(slots, std::min<Word>(tracks[0]->poses[i].values[0], kSlots));
  if (slots == 0) {
    file.discard();
    traced.warnings.emplace_back(
        "No clip was written: there is no pose that was rebuilt and can be trusted.");
    return {};
  }
  const PoseTrack& track = *tracks[0];
  const Table& table = traced.types.by_index[traced.types.poses().value()].table.value();
  const ExportedClip clip =
      suite::write_clip(track, table, rig_.value_or(SlotRig::bare(slots)), file);
  if (table != Table::Full()) {
    traced.warnings.push_back(
        fmt::format("The capture was made under the table {}, so the clip has already lost "
                    "precision, and a table's error on it will look smaller than it is. To choose "
                    "a table, capture under `full`.",
                    spelling_of(table)));
  }
  if (log.is_full())
    traced.warnings.push_back(
        fmt::format("The clip ends at the limit of {} poses.", with_commas(kMaxLoggedPoses)));

  std::vector<std::string> command = {"posewire", "measure", clip_.value()};
  if (rig_) command.insert(command.end(), {"--joints", join(rig_->slot_names(), ",")});
  return fmt::format(
      "The clip has {}{} of entity {}, from connection {}. In {} of them no pose came, so the last "
      "is held.\n  {}\n\n",
      counted(clip.frames, "frame"), clip.rate ? fmt::format(" at {:g} Hz", *clip.rate) : "",
      track.entity, join(track.connections, " and "), with_commas(clip.held),
      shell_command(command));
}

std::string CharacterOptions::player(const PoseLog& log, Traced& traced) const {
  if (!rig_) return {};
  std::string html = rig_->skeleton.has_offsets ? player_html(traced, log, *rig_) : "";
  if (html.empty()) {
    traced.warnings.emplace_back(
        rig_->skeleton.has_offsets
            ? "The page plays no figure: there is no pose that was rebuilt and can be trusted."
            : "The page plays no figure: the rig lacks `parents` or `offsets`.");
  }
  return html;
}

}  // namespace posewire::suite
