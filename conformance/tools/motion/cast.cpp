#include "motion/cast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "motion/gltf.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr double kAssumedRate = 20;
constexpr double kGltfRate = 30;

struct CastFile {
  std::string path;
  Skeleton skeleton;
  std::shared_ptr<GltfModel> model;             // if it is glTF
  std::shared_ptr<std::unique_ptr<Clip>> text;  // if not; it stays open only if it is a pipe
  std::optional<double> rate;
  std::uint64_t frames = 0;
  std::shared_ptr<const Mesh> mesh;
  bool is_animation_alone = false;  // such a file does not say which of its nodes are joints
};

CastFile file_of(const std::string& path, std::unique_ptr<Clip> clip) {
  CastFile file{.path = path,
                .skeleton = clip->skeleton(),
                .rate = clip->rate(),
                .frames = clip->announced_frames()};
  file.text = std::make_shared<std::unique_ptr<Clip>>(std::move(clip));
  return file;
}

CastFile look_at(const std::string& path, const ClipChoice& choice) {
  if (is_gltf_file(path)) {
    const auto model = std::make_shared<GltfModel>(read_gltf(path, choice.skin));
    return {.path = path,
            .skeleton = skeleton_of(model->nodes),
            .model = model,
            .is_animation_alone = !model->has_skin && model->mesh.vertices.empty()};
  }
  CastFile file = file_of(path, open_clip(TextFile(path)));
  std::error_code error;
  if (path == "-" || !std::filesystem::is_regular_file(path, error)) return file;
  file.text->reset();
  if (file.frames > 0) return file;
  TextFile lines(path);  // the first may be a header, and each of the others is a frame
  for (lines.next_line(); file.frames <= kMaxFrames && lines.next_line();) ++file.frames;
  return file;
}

struct JointMatch {
  std::string difference;    // empty if the skeletons are the same
  std::vector<int> numbers;  // for each of the file's joints, the other's of that name, or -1
};

JointMatch match_joints(const CastFile& first, const CastFile& file) {
  if (!first.model != !file.model) return {"only one of them is glTF"};
  if (first.skeleton.has_offsets != file.skeleton.has_offsets)
    return {"only one of them has offsets"};
  const std::vector<Joint>& ours = first.skeleton.joints;
  const std::vector<Joint>& theirs = file.skeleton.joints;
  const bool may_have_more = file.is_animation_alone && !first.is_animation_alone;
  if (ours.size() != theirs.size() && !may_have_more)
    return {fmt::format("{}, not {}", counted(theirs.size(), "joint"), ours.size())};
  std::map<std::string_view, int> by_name;
  for (int joint = 0; joint < std::ssize(theirs); ++joint) by_name[theirs[joint].name] = joint;
  std::vector<int> numbers(theirs.size(), -1);
  for (const int joint : first.skeleton.parents_first) {
    const std::string& name = ours[joint].name;
    if (!by_name.contains(name)) return {"it has no joint " + in_quotes(name)};
    const Joint& same = theirs[by_name[name]];
    numbers[by_name[name]] = joint;
    int above = same.parent;
    while (above >= 0 && numbers[above] < 0 && may_have_more) above = theirs[above].parent;
    if (above < 0 ? ours[joint].parent >= 0
                  : numbers[above] < 0 || numbers[above] != ours[joint].parent)
      return {in_quotes(name) + " has another parent"};
    if (ours[joint].end_site.has_value() != same.end_site.has_value())
      return {in_quotes(name) + " has an End Site in only one of them"};
  }
  return {"", numbers};
}

// The file whose numbering this one takes: the first with its joints, and a skin if any has one.
const CastFile& leader_of(const CastFile& file, const std::vector<CastFile>& files) {
  for (const bool alone : {false, true}) {
    for (const CastFile& other : files) {
      if (other.is_animation_alone == alone && (!alone || file.is_animation_alone) &&
          match_joints(other, file).difference.empty()) {
        return other;
      }
    }
  }
  return file;
}

void keep_animations(const std::vector<std::string>& wanted, std::vector<CastFile>& files) {
  std::vector<GltfAnimation*> animations;
  std::vector<std::string> names;
  std::vector<std::string> numbers;
  for (const CastFile& file : files) {
    for (std::size_t i = 0; file.model && i < file.model->animations.size(); ++i) {
      GltfAnimation& animation = *animations.emplace_back(&file.model->animations[i]);
      animation.is_wanted = false;
      names.push_back(animation.name);
      numbers.push_back(fmt::format("#{}", animation.index));
    }
  }
  if (names.empty())
    throw InputError("--animation: only glTF files have animations to choose from");
  const auto keep = [&](std::string_view name) {
    std::vector<int> found = answering_to(name, names);
    if (found.empty()) found = answering_to(trim(name), names);
    if (found.empty()) found = answering_to(trim(name), numbers);
    for (const int each : found) animations[each]->is_wanted = true;
    return !found.empty();
  };
  for (const std::string& value : wanted) {
    if (keep(value)) continue;  // a name may hold a comma
    const std::vector<std::string_view> list = split(value, ",");
    const auto unknown = std::find_if_not(list.begin(), list.end(), keep);
    if (!list.empty() && unknown == list.end()) continue;
    throw InputError(fmt::format("--animation: {} is not among those that move a joint: {}",
                                 in_quotes(list.empty() ? value : *unknown),
                                 excerpt(join(names, ", "), 1000)));
  }
}

void add_clip(Character& character, ClipSource source, double seconds) {
  if (seconds * source.facts.rate >= kMaxFrames)
    throw InputError(printable(source.facts.name()) + ": " + too_many_frames());
  source.facts.frames = static_cast<std::uint64_t>(seconds * source.facts.rate) + 1;
  character.clips.push_back(std::move(source));
}

void add_text_clip(Character& character, const CastFile& file, const std::vector<int>& numbers,
                   const ClipChoice& choice) {
  const double rate = choice.rate.value_or(file.rate.value_or(kAssumedRate));
  const auto open = [path = file.path, kept = file.text, numbers, rate, replay = choice.replay] {
    std::unique_ptr<Clip> clip = *kept ? std::move(*kept) : open_clip(TextFile(path));
    return resampled(renumbered(std::move(clip), numbers), rate, replay);
  };
  add_clip(character, {{.path = file.path, .rate = rate, .rate_is_assumed = !file.rate}, open},
           std::max(static_cast<double>(file.frames) - 1, 0.0) / file.rate.value_or(rate));
}

void add_model(Character& character, CastFile& file, const std::vector<int>& numbers,
               const ClipChoice& choice) {
  GltfModel& model = *file.model;
  for (GltfNode& node : model.nodes) node.joint = node.joint < 0 ? -1 : numbers[node.joint];
  for (Anchor& anchor : model.mesh.anchors) anchor.joint = numbers[anchor.joint];
  if (!model.mesh.vertices.empty())
    file.mesh = std::make_shared<Mesh>(std::move(model.mesh), skeleton_of(model.nodes),
                                       pose_of(model.nodes));
  for (const std::string& name : model.buffer_files) character.buffer_files.push_back(name);
  for (const std::string& warning : model.warnings)
    character.warnings.push_back(model.name + warning);
  if (!model.mesh_error.empty()) character.mesh_error = model.name + ": " + model.mesh_error;
  if (choice.is_for_its_rig && model.animations.empty())
    model.animations.push_back({.first_time = 0, .last_time = 0});
  const double rate = choice.rate.value_or(kGltfRate);
  for (std::size_t i = 0; i < model.animations.size(); ++i) {
    const GltfAnimation& animation = model.animations[i];
    if (!animation.is_wanted) continue;
    if (!choice.animations.empty()) character.options.push_back("--animation=" + animation.name);
    const auto open = [kept = file.model, i, rate] { return open_animation(kept, i, rate); };
    add_clip(character,
             {{.path = file.path, .animation = animation.name, .rate = rate}, open, file.mesh},
             animation.last_time - animation.first_time);
  }
}

Character character_from(const CastFile& leader, const std::vector<CastFile*>& files,
                         const ClipChoice& choice) {
  Character character{leader.skeleton};
  std::shared_ptr<const Mesh> first_mesh;
  bool uses_skin_option = false;
  for (CastFile* file : files) {
    character.paths.push_back(file->path);
    const std::vector<int> numbers = match_joints(leader, *file).numbers;
    if (file->model) {
      add_model(character, *file, numbers, choice);
      uses_skin_option |= file->model->has_chosen_skin;
    } else {
      add_text_clip(character, *file, numbers, choice);
    }
    if (!first_mesh) first_mesh = file->mesh;
  }
  if (character.clips.empty())
    throw InputError(printable(leader.path) + (choice.animations.empty()
                                                   ? ": no animation moves a joint of its rig"
                                                   : ": --animation names none of its animations"));
  for (ClipSource& clip : character.clips) {
    if (!clip.mesh) clip.mesh = first_mesh;
  }
  if (choice.rate) character.options.push_back(fmt::format("--rate={}", *choice.rate));
  if (uses_skin_option) character.options.push_back("--skin=" + choice.skin.value_or(""));
  if (choice.unsent == Unsent::animated) character.options.emplace_back("--unsent=animated");
  return character;
}

}  // namespace

std::vector<Character> read_cast(const ClipChoice& choice) {
  if (choice.paths.empty()) throw InputError("give a CLIP: a BVH, glTF or JSON Lines file");
  std::vector<CastFile> files;
  bool has_text = false;
  bool has_chosen_skin = false;
  for (const std::string& path : choice.paths) {
    const CastFile& file = files.emplace_back(look_at(path, choice));
    has_text |= !file.model;
    has_chosen_skin |= file.model && file.model->has_chosen_skin;
  }
  if (choice.skin && !has_chosen_skin)
    throw InputError("--skin: there is no skin " + in_quotes(*choice.skin));
  if (!choice.animations.empty()) keep_animations(choice.animations, files);

  std::vector<const CastFile*> leaders;
  std::map<const CastFile*, std::vector<CastFile*>> followers;
  for (CastFile& file : files) {
    const CastFile* leader = &leader_of(file, files);
    if (!followers.contains(leader)) leaders.push_back(leader);
    followers[leader].push_back(&file);
  }
  std::vector<Character> cast;
  for (const CastFile* leader : leaders) {
    Character& character = cast.emplace_back(character_from(*leader, followers[leader], choice));
    character.difference = match_joints(*leaders[0], *leader).difference;
    if (const auto metres = leader->skeleton.unit)
      character.unit = parse_unit(fmt::format("{}", *metres));
    if (leader->model || leader->skeleton.unit == 1.0) character.unit = kMetre;
    if (!choice.unit || (leader->model && has_text)) continue;  // it is meant for the others
    character.unit = parse_unit(*choice.unit);
    character.options.push_back("--unit=" + *choice.unit);
  }
  return cast;
}

Character character_of(std::unique_ptr<Clip> clip, Replay replay) {
  CastFile file = file_of("clip", std::move(clip));
  return character_from(file, {&file}, {.replay = replay});
}

}  // namespace posewire::suite
