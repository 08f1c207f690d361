#include "motion/measure.hpp"

#include <cmath>

#include "motion/flicker.hpp"

namespace posewire::suite {
namespace {

// The joints that no other hangs from, and that some selected joint moves.
std::vector<int> chain_ends(const Skeleton& skeleton, const std::vector<int>& selection) {
  std::vector<bool> moved(skeleton.joints.size());
  std::vector<bool> is_parent(skeleton.joints.size());
  for (const int joint : selection) moved[joint] = true;
  for (const int joint : skeleton.parents_first) {
    const int parent = skeleton.joints[joint].parent;
    if (parent < 0) continue;
    is_parent[parent] = true;
    if (moved[parent]) moved[joint] = true;
  }
  std::vector<int> ends;
  for (std::size_t joint = 0; skeleton.has_offsets && joint < moved.size(); ++joint) {
    if (moved[joint] && !is_parent[joint]) ends.push_back(static_cast<int>(joint));
  }
  return ends;
}

// Of the joint's end site; of the joint itself, if it has none.
double tip_miss(const Joint& joint, const Affine& truth, const Affine& shown) {
  const Position tip = joint.end_site.value_or(Position());
  return glm::distance(moved(truth, tip), moved(shown, tip));
}

// Returns the worst of this frame.
double note_misses(const Skeleton& skeleton, const std::vector<Affine>& truth,
                   const std::vector<Affine>& shown, WorstMiss& worst) {
  double furthest = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const double miss = std::max(glm::distance(truth[i][3], shown[i][3]),
                                 tip_miss(skeleton.joints[i], truth[i], shown[i]));
    if (miss > worst.distance) worst = {miss, skeleton.joints[i].name};
    furthest = std::max(furthest, miss);
  }
  return furthest;
}

template <class Operation>
typename Operation::Result result_from(const AskCodec& ask_codec, const Operation& request) {
  return ask_codec(request).template of<Operation>();
}

Pose packed_by(const AskCodec& ask_codec, const Frame& frame, const std::vector<int>& selection) {
  op::Pack packing;
  for (const int joint : selection) packing.quaternions.push_back(to_bits(frame.rotations[joint]));
  const std::vector<Word> words = result_from(ask_codec, packing).packed;
  Pose pose{static_cast<std::uint8_t>(selection.size())};
  std::copy(words.begin(), words.end(), pose.packed.begin());
  return pose;
}

struct Delivery {
  Word bits = 0;
  Pose pose;
  std::vector<QuaternionBits> rotations;
};

// From the sender's pose to the receiver's rotations. `last_record` is the baseline, if any.
Delivery delivered_by(const AskCodec& ask_codec, const Table& table, const Pose& pose,
                      std::optional<Bytes>& last_record) {
  const Widths widths = widths_of(table);
  const auto record = result_from(ask_codec, op::Encode{widths, pose});
  Bytes arrived = record.bytes;
  Word bits = record.bits;
  if (last_record) {
    const auto delta = result_from(ask_codec, op::DeltaEncode{widths, *last_record, record.bytes});
    if (delta.bits < bits)
      arrived = result_from(ask_codec, op::DeltaDecode{widths, *last_record, delta.bytes}).bytes;
    bits = std::min(bits, delta.bits);
  }
  last_record = record.bytes;
  const Pose decoded = result_from(ask_codec, op::Decode{widths, arrived}).pose;
  const op::Unpack unpacking{{decoded.packed.begin(), decoded.packed.begin() + pose.count}};
  return {bits, decoded, result_from(ask_codec, unpacking).quaternions};
}

// Keeps one table's figures, a frame at a time.
class TableMeter {
 public:
  TableMeter(TableCost& cost, const ClipSet& clips, const std::vector<int>& ends)
      : cost_(cost), clips_(clips), ends_(ends), flickers_(clips.facts().slots.size()) {
    cost_.error_by_slot.resize(flickers_.size());
    cost_.miss_by_end.resize(ends.size());
    cost_.skin.resize(clips.facts().names.size());
  }

  void start_clip(const std::optional<LinkQuality>& quality) {
    cost_.by_clip.emplace_back();
    last_record_.reset();
    if (quality)
      link_.emplace(cost_.table, *quality, clips_.facts().clips.back().rate, cost_.by_clip.size());
  }

  void play(const AskCodec& ask_codec, const Frame& frame, const std::vector<Affine>& truth,
            const Pose& pose) {
    const Delivery delivery = delivered_by(ask_codec, cost_.table, pose, last_record_);
    count_bits(pose, delivery.bits);
    Frame shown = frame;
    for (std::size_t slot = 0; slot < flickers_.size(); ++slot) {
      const int joint = clips_.facts().selection[slot];
      const Word word = delivery.pose.packed[slot];
      if (!clips_.starts_clip()) cost_.still.add(word == last_pose_.packed[slot] ? 1 : 0);
      flickers_[slot].see(frame.rotations[joint], word, clips_.starts_clip());
      shown.rotations[joint] = normalised(to_doubles(delivery.rotations[slot]));
      const double error = degrees_between(frame.rotations[joint], shown.rotations[joint]);
      cost_.error.add(error);
      cost_.error_by_slot[slot].add(error);
      cost_.by_clip.back().worst_degrees = std::max(cost_.by_clip.back().worst_degrees, error);
    }
    last_pose_ = delivery.pose;
    if (clips_.skeleton().has_offsets) count_distances(truth, shown);
  }

  void finish() {
    for (std::size_t slot = 0; slot < flickers_.size(); ++slot) {
      const auto lanes = static_cast<double>(flickers_[slot].wasted_lanes());
      cost_.flicker_bits_by_slot.push_back(lanes * cost_.table.widths()[slot].lane_bits() /
                                           static_cast<double>(clips_.facts().frames()));
    }
  }

 private:
  void count_bits(const Pose& pose, Word payload_bits) {
    const SimulatedLink::Outcome sent =
        link_ ? link_->tick(pose) : SimulatedLink::Outcome{payload_bits};
    cost_.payload_bits.add(payload_bits);
    cost_.bits.add(static_cast<double>(sent.bits));
    cost_.by_clip.back().bits.add(static_cast<double>(sent.bits));
    cost_.stale.add(sent.is_stale ? 1 : 0);
  }

  void count_distances(const std::vector<Affine>& truth, const Frame& shown) {
    const Skeleton& skeleton = clips_.skeleton();
    const std::vector<Affine> world = placed(skeleton, shown);
    double& clip_worst = cost_.by_clip.back().worst_distance;
    clip_worst = std::max(clip_worst, note_misses(skeleton, truth, world, cost_.miss));
    for (std::size_t end = 0; end < ends_.size(); ++end) {
      const int joint = ends_[end];
      cost_.miss_by_end[end].add(tip_miss(skeleton.joints[joint], truth[joint], world[joint]));
    }
    Frame resting{{}, shown.mounts};
    for (const Joint& joint : skeleton.joints) resting.rotations.push_back(joint.rest);
    for (const int joint : clips_.facts().selection)
      resting.rotations[joint] = shown.rotations[joint];
    const std::vector<Affine> at_rest = placed(skeleton, resting);
    note_misses(skeleton, truth, at_rest, cost_.miss_with_others_at_rest);
    if (const Mesh* mesh = clips_.clip().mesh.get()) {
      mesh->raise_misses(shown, truth, clips_.facts().unsent == Unsent::at_rest ? at_rest : world,
                         clips_.moment(), cost_.skin);
    }
  }

  TableCost& cost_;
  const ClipSet& clips_;
  const std::vector<int>& ends_;
  std::vector<Flicker> flickers_;
  std::optional<SimulatedLink> link_;
  std::optional<Bytes> last_record_;
  Pose last_pose_;
};

}  // namespace

void measure_clips(ClipSet& clips, const AskCodec& ask_codec, Measurement& measurement) {
  const std::vector<int>& selection = clips.facts().selection;
  const std::vector<int> ends = chain_ends(clips.skeleton(), selection);
  for (const int joint : ends) measurement.ends.push_back(clips.skeleton().joints[joint].name);
  measurement.has_distances = clips.skeleton().has_offsets;
  measurement.has_skin = clips.clip().mesh != nullptr;
  std::vector<TableMeter> meters;
  meters.reserve(measurement.tables.size());
  for (TableCost& cost : measurement.tables) meters.emplace_back(cost, clips, ends);

  for (Frame frame; clips.next(frame);) {
    const Pose pose = packed_by(ask_codec, frame, selection);
    const std::vector<Affine> truth = placed(clips.skeleton(), frame);
    for (TableMeter& meter : meters) {
      if (clips.starts_clip()) meter.start_clip(measurement.link);
      meter.play(ask_codec, frame, truth, pose);
    }
  }
  for (TableMeter& meter : meters) meter.finish();
  measurement.motion = clips.facts();
}

}  // namespace posewire::suite
