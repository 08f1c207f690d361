// Where a property gets its input. Behind it is a seed, or the bytes of a fuzzer. Shrinking moves
// each choice toward its least value and each list toward empty.
// Never draw twice in one expression: compilers differ on which comes first.
#pragma once

#include "cases/scripts.hpp"
#include "rules/game_layout.hpp"

namespace posewire::suite {

class Draw {
 public:
  virtual ~Draw() = default;

  // Tables are drawn from it. It must outlive the draw.
  const GameLayout* layout = nullptr;

  std::uint64_t trial = 0;  // how many of its property came before it

  virtual int between(int least, int most) = 0;
  virtual Word word() = 0;
  // Up to `most_items` of each of the above.
  virtual std::vector<int> numbers(std::size_t most_items, int least, int most) = 0;
  virtual std::vector<Word> words(std::size_t most_items) = 0;

  bool one_in(int times) { return between(1, times) == times; }
  int width();
  Widths widths();
  op::Table any_spelling();

  // At least one, each of unit length.
  std::vector<QuaternionBits> rotations(std::size_t most_items);
  // Also unnormalised, tied, next to a level boundary, or any bits at all.
  std::vector<QuaternionBits> any_quaternions(std::size_t most_items);

  Pose any_pose();
  // `pose` with some of its lanes changed.
  Pose changed(Pose pose);
  // Mostly `bytes` as they are, else cut short, lengthened or with a bit flipped.
  Bytes damaged(Bytes bytes);

  // So few of the bytes that they cannot hold that many bits.
  Bytes cut_short(Bytes bytes, std::size_t bits);

  std::string name();
  std::vector<int> selection(std::size_t joints);
  ScriptPlan script_plan(int most_entities, std::size_t most_steps);
};

}  // namespace posewire::suite
