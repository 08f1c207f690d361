// Every frame of some clips, reduced to what a table can change.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "motion/clip_set.hpp"
#include "posewire/table.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxJointFrames = 10'000'000;

// Stands above the slots that hang from no other. It is the world, and never moves.
inline constexpr int kTopSlot = kSlots;

// A table while it is being chosen.
using SlotWidths = std::array<int, kSlots>;

// A joint or an end site. Landmark j is joint j, and the end sites come after them all.
struct Landmark {
  std::string name;
  int joint = 0;
  int parent = -1;         // the landmark that its bone starts from
  int carrier = kTopSlot;  // the nearest slot whose rotation moves it
};

class Footage {
 public:
  struct Spot {
    Position carried;  // from the carrier, after its rotation
    Position truth;    // in the world
  };

  // Plays `clips` to their end. Throws InputError.
  explicit Footage(ClipSet& clips, const std::function<void()>& on_frame = {});

  std::size_t frames() const { return takes_.size(); }
  bool starts_clip(std::size_t frame) const { return takes_[frame].starts_clip; }
  const std::vector<Landmark>& landmarks() const { return landmarks_; }

  int slots() const { return static_cast<int>(tree_order_.size()); }
  int slot_above(int slot) const { return above_[slot]; }
  // Both have smaller branches first. In tree order, a slot is followed by all that are below it.
  const std::vector<int>& slots_below(int slot) const { return below_[slot]; }
  const std::vector<int>& tree_order() const { return tree_order_; }

  Word packed(std::size_t frame, int slot) const { return takes_[frame].packed[slot]; }
  const Spot& spot(std::size_t frame, std::size_t landmark) const {
    return takes_[frame].spots[landmark];
  }
  // The slot's place as it is received, from the slot above.
  Affine step(std::size_t frame, int slot, int width) const;
  // Where the receiver puts each landmark.
  std::vector<Position> received(std::size_t frame, const SlotWidths& widths) const;

 private:
  struct Take {
    bool starts_clip = false;
    std::array<Word, kSlots> packed{};
    std::vector<Affine> mounts;  // of each slot, from the slot above
    std::vector<Spot> spots;
  };

  void find_landmarks(const Skeleton& skeleton, const std::vector<int>& selection);
  std::vector<int> order_from(int slot);
  Take take_of(const ClipSet& clips, const Frame& frame) const;

  std::vector<Landmark> landmarks_;
  std::vector<int> slot_of_joint_;  // -1 if it is not selected
  std::vector<int> above_;
  std::array<std::vector<int>, kSlots + 1> below_;
  std::vector<int> tree_order_;
  std::vector<Take> takes_;
};

}  // namespace posewire::suite
