#include "motion/clip_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "motion/gltf.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr double kAssumedRate = 20;
constexpr double kGltfRate = 30;
constexpr double kRestDegrees = 0.5;

std::optional<std::string> difference_between(const Skeleton& first, const Skeleton& other) {
  if (first.joints.size() != other.joints.size())
    return fmt::format("{}, not {}", counted(other.joints.size(), "joint"), first.joints.size());
  if (first.has_offsets != other.has_offsets) return "only one of them has offsets";
  for (std::size_t i = 0; i < first.joints.size(); ++i) {
    const Joint& ours = first.joints[i];
    const Joint& theirs = other.joints[i];
    if (ours.name != theirs.name)
      return fmt::format("joint {} is {}, not {}", i, in_quotes(theirs.name), in_quotes(ours.name));
    if (ours.parent != theirs.parent) return in_quotes(ours.name) + " has another parent";
    if (ours.end_site.has_value() != theirs.end_site.has_value())
      return in_quotes(ours.name) + " has an End Site in only one of them";
  }
  return std::nullopt;
}

bool rates_differ(const std::vector<ClipFacts>& clips, double by_share) {
  return std::any_of(clips.begin(), clips.end(), [&](const ClipFacts& clip) {
    return std::abs(clip.rate - clips[0].rate) > by_share * clip.rate;
  });
}

}  // namespace

std::uint64_t MotionFacts::frames() const {
  std::uint64_t total = 0;
  for (const ClipFacts& clip : clips) total += clip.frames;
  return total;
}

double MotionFacts::rate() const {
  if (!rates_differ(clips, 0)) return clips[0].rate;
  double seconds = 0;
  for (const ClipFacts& clip : clips) seconds += static_cast<double>(clip.frames) / clip.rate;
  return static_cast<double>(frames()) / seconds;
}

bool rests_at(const Rotation& anchor, const Rotation& rotation) {
  return std::abs(dot(anchor, rotation)) >= std::cos(kRestDegrees * std::numbers::pi / 360);
}

ClipSet::ClipSet(const ClipChoice& choice) : files_(choice.paths), rate_(choice.rate) {
  if (choice.paths.empty()) throw InputError("give a CLIP: a BVH, glTF or JSON Lines file");
  add_sources(choice);
  if (choice.unit) facts_.unit = find_unit(*choice.unit, "--unit");
  start(sources_[0].open(), sources_[0].facts);
  select(choice.joints);
}

ClipSet::ClipSet(std::unique_ptr<Clip> clip, const std::vector<std::string>& joints) {
  start(std::move(clip), {"clip"});
  select(joints);
}

void ClipSet::add_sources(const ClipChoice& choice) {
  const double gltf_rate = choice.rate.value_or(kGltfRate);
  std::vector<int> indices;  // of each animation in its file
  for (const std::string& path : choice.paths) {
    if (!is_gltf_file(path)) {
      sources_.push_back({{path}, [path] { return open_clip(TextFile(path)); }});
      continue;
    }
    const auto model = std::make_shared<const GltfModel>(read_gltf(path));
    files_.insert(files_.end(), model->buffer_files.begin(), model->buffer_files.end());
    if (model->skins > 1)
      facts_.warnings.push_back(
          fmt::format("{} has {} skins; the first is used", model->name, model->skins));
    for (std::size_t i = 0; i < model->animations.size(); ++i) {
      indices.push_back(model->animations[i].index);
      sources_.push_back({{path, model->animations[i].name},
                          [model, i, gltf_rate] { return open_animation(model, i, gltf_rate); }});
    }
  }
  if (indices.empty() && !choice.animations.empty())
    throw InputError("--animation: only glTF files have animations to choose from");
  if (indices.empty()) return;
  if (indices.size() != sources_.size())
    throw InputError("glTF cannot be mixed with other clips, whose skeletons and units differ");
  facts_.unit = kMetre;
  if (!choice.animations.empty()) keep_animations(choice.animations, indices);
}

void ClipSet::keep_animations(const std::vector<std::string>& wanted,
                              const std::vector<int>& indices) {
  std::vector<std::string> names;
  std::vector<std::string> numbers;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    names.push_back(sources_[i].facts.animation);
    numbers.push_back(fmt::format("#{}", indices[i]));
  }
  std::vector<bool> kept(sources_.size());
  const auto keep = [&](std::string_view name) {
    std::vector<int> found = answering_to(trim(name), names);
    if (found.empty()) found = answering_to(trim(name), numbers);
    for (const int source : found) kept[source] = true;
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
  std::vector<Source> all = std::move(sources_);
  sources_.clear();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (kept[i]) sources_.push_back(std::move(all[i]));
  }
}

void ClipSet::select(const std::vector<std::string>& joints) {
  first_skeleton_ = skeleton();
  facts_.joints = skeleton().joints.size();
  facts_.selection = select_joints(skeleton(), joints);
  for (const int joint : facts_.selection) facts_.slots.push_back(skeleton().joints[joint].name);
  moves_.resize(facts_.joints);
}

void ClipSet::start(std::unique_ptr<Clip> clip, ClipFacts facts) {
  if (clip_) {
    if (const auto difference = difference_between(first_skeleton_, clip->skeleton())) {
      throw InputError(fmt::format("{} has a different skeleton from {}: {}", printable(facts.path),
                                   printable(facts_.clips[0].path), *difference));
    }
  }
  const std::optional<double> own_rate = clip->rate();
  facts.rate_is_assumed = !own_rate;
  facts.rate = rate_.value_or(own_rate.value_or(kAssumedRate));
  clip_ = own_rate && *own_rate != facts.rate ? resampled(std::move(clip), facts.rate)
                                              : std::move(clip);
  facts_.clips.push_back(std::move(facts));
}

bool ClipSet::next(Frame& frame) {
  while (!clip_->next(frame)) {
    if (const std::optional<std::string> warning = clip_->warning())
      facts_.warnings.push_back(*warning);
    if (facts_.clips.size() >= sources_.size()) {
      finish();
      return false;
    }
    const Source& source = sources_[facts_.clips.size()];
    start(source.open(), source.facts);
  }
  if (facts_.clips.back().frames++ == 0) first_rotations_ = frame.rotations;
  for (std::size_t joint = 0; joint < moves_.size(); ++joint) {
    if (!rests_at(first_rotations_[joint], frame.rotations[joint])) moves_[joint] = true;
  }
  return true;
}

void ClipSet::finish() {
  for (const int joint : facts_.selection) moves_[joint] = false;
  for (std::size_t joint = 0; joint < moves_.size(); ++joint) {
    if (moves_[joint]) facts_.left_out.push_back(first_skeleton_.joints[joint].name);
  }
  if (rates_differ(facts_.clips, 1e-3)) {  // files round their frame times
    facts_.warnings.emplace_back(
        "the clips' rates differ, so their mean is shown; give --rate, the rate that you send at");
  }
}

}  // namespace posewire::suite
