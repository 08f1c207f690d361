// Every number, length and list that a request holds, with its range. The edge cases, the table of
// sizes in CONFORMANCE.md and the experiments on a failing request all follow from this one list.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string_view>
#include <vector>

#include "cases/large.hpp"

namespace posewire::suite {

enum class Scale {
  number,
  difference,  // of two others, and sent in a zigzag form
  floating,    // a binary32, as its place among all of them in order; -0 is -1
  size,        // a length. Where the protocol sets no limit, the most is the most that is tried.
  relation,    // how two others stand to each other. It has no edges of its own.
  presence,    // 1 while an item of a list is there
};

struct QuantityInfo {
  std::string_view name;
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::optional<std::int64_t> plain;  // the value that makes an example easiest to read
  Scale scale = Scale::number;
};

inline constexpr std::int64_t kTopWord = UINT32_MAX;

constexpr QuantityInfo a_float(std::string_view name, std::optional<std::int64_t> plain = {}) {
  return {name, INT32_MIN, INT32_MAX, plain, Scale::floating};
}
constexpr QuantityInfo a_size(std::string_view name, std::int64_t least, std::int64_t most) {
  return {name, least, most, least, Scale::size};
}

// Where changing any of several makes a wrong answer right, the earliest here says the most.
inline constexpr auto kQuantities = std::to_array<QuantityInfo>({
    {"number of records since the baseline", 0, kMostSteps, {}, Scale::relation},
    {"distance in levels from the position that arrives", -65'535, 65'535, {}, Scale::relation},
    {"number of bytes beyond the end", -2048, 4096, 0, Scale::size},
    {"padding", 0, 127, 0},
    {"spelling", 0, 1, 1, Scale::relation},
    {"name", 0, 1, 1, Scale::relation},
    {"value, at the same difference", 0, kTopWord, 0, Scale::relation},
    {"difference", -kTopWord, kTopWord, {}, Scale::difference},
    {"size", 0, 3, 3},
    {"age", 0, kTopWord, 0},
    {"distance", 1, kMaxDistance, 1},
    {"gap in ticks", INT32_MIN, INT32_MAX, 1},
    {"first tick", 0, kTopWord, 1},
    {"delay of an acknowledgement", 1, kMostSteps, 1},
    {"entity", 0, kTopWord, 1},
    {"joint", INT32_MIN, INT32_MAX, 0},
    {"character", 0, 0x10FFFF, 'a'},
    {"count", 0, 255, 0},
    {"teleport counter", 0, 255, 0},
    {"width as spelt", INT32_MIN, INT32_MAX, Table::MaxBits},
    {"mask as spelt", INT32_MIN, INT32_MAX, Axes::kAll},
    {"unused high part", 0, 0x3FFFF, 0},
    a_float("position x", 0),
    a_float("position y", 0),
    a_float("position z", 0),
    a_float("x"),
    a_float("y"),
    a_float("z"),
    a_float("w"),
    {"field", 0, kTopWord, 0},
    {"value", 0, kTopWord, 0},
    {"selector", 0, 3, 0},
    {"level a", 0, 1023, 0},
    {"level b", 0, 1023, 0},
    {"level c", 0, 1023, 0},
    {"width", Table::MinBits, Table::MaxBits, Table::MaxBits},
    {"lane width", 1, 32, 32},
    {"mask", 1, Axes::kAll, Axes::kAll},
    {"offset flag", 0, 1, 0},
    {"change flag", 0, 1, 0},
    {"built-in type", 0, 7, 0},
    {"bits", 0, kTopWord, {}, Scale::relation},  // of a snapshot that no right sender spells so
    a_size("number of lanes", 0, kMaxLanes),
    a_size("number of widths", 0, 512),
    a_size("number of types", 0, kMostOtherTypes),
    a_size("number of types on one entity", 1, 1024),
    a_size("number of entities", 1, kMostLiveEntities),
    a_size("number of records in a history", 1, kHistoryLength + 1),
    a_size("number of resends", 0, kHistoryLength + 1),
    a_size("number of steps", 1, 2048),
    a_size("number of acknowledgements", 0, 1024),
    a_size("number of items", 0, 4096),
    a_size("number of joints", 0, 4096),
    a_size("length of the selection", 0, 512),
    a_size("length of the name", 0, 4096),
    {"presence", 0, 1, 0, Scale::presence},
});

class Quantity {
 public:
  // A name that is not in the list does not compile.
  consteval Quantity(const char* name) {
    while (kQuantities.at(index_).name != name) ++index_;
  }
  explicit constexpr Quantity(std::size_t index) : index_(index) {}

  std::size_t index() const { return index_; }
  const QuantityInfo* operator->() const { return &kQuantities[index_]; }
  auto operator<=>(const Quantity&) const = default;  // NOLINT(modernize-use-nullptr)

  // Both ends, 0, and each power of two between; in a small range, every value. A difference has
  // those of its zigzag form too.
  std::vector<std::int64_t> edges() const;
  // Those, the negative powers, and the last value before each. A float has every exponent.
  std::vector<std::int64_t> edges_alone() const;

 private:
  std::size_t index_ = 0;
};

inline std::int64_t place_of_float(Word bits) {
  return bits >> 31 == 0 ? std::int64_t{bits} : -1 - std::int64_t{bits & INT32_MAX};
}
inline Word float_at(std::int64_t place) {
  return static_cast<Word>(place < 0 ? 0x7FFFFFFF - place : place);
}

}  // namespace posewire::suite
