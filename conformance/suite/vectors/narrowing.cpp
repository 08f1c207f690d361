#include <fmt/format.h>

#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

// Each field takes every level once, and the three never move in step.
std::vector<Word> every_level(int level_bits, Word first, Word count) {
  const Word top = (Word{1} << level_bits) - 1;
  std::vector<Word> words;
  for (Word level = first; level < first + count && level <= top; ++level) {
    words.push_back(
        join_fields({(level / 3) % 4, {level, top - level, (level * 5 + 3) & top}}, level_bits));
  }
  return words;
}

std::vector<Word> single_bits(int from, int to) {
  std::vector<Word> words;
  for (int bit = from; bit < to; ++bit) words.push_back(Word{1} << bit);
  return words;
}

}  // namespace

void add_narrowing_vectors(VectorSet& set) {
  constexpr Word kLevelsPerCase = 128;
  for (int width = Table::MinBits; width <= Table::MaxBits; ++width) {
    const bool whole = width == Table::MaxBits;
    const int lane_bits = width_of(width).lane_bits();
    const auto narrow = [&](const std::string& name, const char* about, std::vector<Word> words) {
      set.add(fmt::format("narrowing/narrow/w{}/{}", width, name),
              {whole ? Rule("NAR-5") : Rule("NAR-1"), "NAR-2"}, about,
              op::Narrow{width_of(width), std::move(words)});
    };
    const auto widen = [&](const std::string& name, const char* about, std::vector<Word> lanes) {
      set.add(fmt::format("narrowing/widen/w{}/{}", width, name),
              {whole ? Rule("NAR-5") : Rule("NAR-3"), "NAR-2"}, about,
              op::Widen{width_of(width), std::move(lanes)});
    };
    narrow("extremes", "no bits, all bits, and the sign bit",
           {0, 0xFFFFFFFF, 0x7FFFFFFF, 0x80000000});
    narrow("single-bits", "where each bit goes", single_bits(0, 32));
    widen("extremes", "the lowest and the highest lane", {0, 0xFFFFFFFF >> (32 - lane_bits)});
    widen("single-bits", "where each bit goes", single_bits(0, lane_bits));
    for (Word first = 0; first <= kTopLevel; first += kLevelsPerCase) {
      const std::string name = fmt::format("levels-from-{}", first);
      narrow(name, "every level of each field", every_level(10, first, kLevelsPerCase));
      if (first >> width == 0)
        widen(name, "every level of each field", every_level(width, first, kLevelsPerCase));
    }
    if (whole) continue;
    std::vector<Word> dirty = single_bits(lane_bits, 32);
    dirty.push_back(0xFFFFFFFF);
    set.add(fmt::format("narrowing/widen/w{}/bits-above", width), {"NAR-4"}, "bits above the lane",
            op::Widen{width_of(width), dirty});
  }
}

}  // namespace posewire::suite
