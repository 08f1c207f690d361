#include "vectors/shapes.hpp"

#include <fmt/format.h>

#include "cases/samples.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

constexpr int kMin = Table::MinBits;
constexpr int kMax = Table::MaxBits;
constexpr int kWidths = kMax - kMin + 1;

// A width other than `width`; each in turn as `turn` grows.
int other_than(int width, int turn) {
  return kMin + (width - kMin + 1 + turn % (kWidths - 1)) % kWidths;
}

template <class WidthOfSlot>
Widths by_slot(WidthOfSlot width_of_slot) {
  Widths widths(kSlots);
  for (int slot = 0; slot < kSlots; ++slot) widths[slot] = width_of_slot(slot);
  return widths;
}

class Shapes {
 public:
  std::vector<ShapedTable> tables;

  void add(std::string_view shape, int width, const std::string& detail, std::string about,
           Widths widths) {
    std::string name(shape);
    if (width != 0) name += fmt::format("/w{}", width);
    if (!detail.empty()) name += '/' + detail;
    tables.push_back({name, std::move(about), {shape, width}, std::move(widths)});
  }

  void add_by_position(int width) {
    for (int length = 0; length <= kSlots; ++length) {
      // At width 10 every short list is Full, so there one slot is narrowed to show the rest.
      Widths list(length, width);
      if (width == kMax && length > 1) list[length - 2] = other_than(width, length);
      add("short", width, fmt::format("length-{}", length), "a list that stops early", list);
    }
    for (int at = 0; at < kSlots && width != kMax; ++at) {
      const std::string slot = fmt::format("slot-{}", at);
      add("one-narrowed", width, slot, "one narrowed slot among whole ones",
          by_slot([&](int i) { return i == at ? width : kMax; }));
      add("one-whole", width, slot, "one whole slot among narrowed ones",
          by_slot([&](int i) { return i == at ? kMax : width; }));
    }
    for (int at = 1; at < kSlots; ++at) {
      add("two-tiers", width, fmt::format("split-{}", at), "two widths, split at one slot",
          by_slot([&](int i) { return i < at ? width : other_than(width, at); }));
    }
  }

  void add_patterns(int width) {
    add("uniform", width, "", "one width in all 24 slots", Widths(kSlots, width));
    add("rising", width, "", "a ramp up from this width, again and again",
        by_slot([&](int i) { return kMin + (width - kMin + i) % kWidths; }));
    add("falling", width, "", "a ramp down from this width, again and again",
        by_slot([&](int i) { return kMax - (kMax - width + i) % kWidths; }));
    add("alternating", width, "", "two widths in turn",
        by_slot([&](int i) { return i % 2 == 0 ? width : other_than(width, 2); }));
    for (int next = kMin; next <= kMax; ++next) {
      const int at = (width * kWidths + next) % (kSlots - 1);
      add("neighbours", width, fmt::format("then-{}", next),
          "an ordered pair of neighbouring widths", by_slot([&](int i) {
            return i == at ? width : i == at + 1 ? next : other_than(width, 3);
          }));
    }
    // A lane at width 5 has 17 bits, so each one moves the next lane on by a bit.
    for (int offset = 0; offset < 8; ++offset) {
      Widths list(offset, 5);
      list.push_back(width);
      add("aligned", width, fmt::format("bit-{}", offset),
          "a lane that starts at this bit of a byte", list);
    }
    for (int number = 0; number < 8; ++number) {
      Random random(fmt::format("random table {} {}", width, number));
      Widths widths = random_widths(random);
      widths[0] = width;
      add("random", width, std::to_string(number), "random widths after this first one", widths);
    }
  }

  void add_special() {
    add("full", 0, "empty", "Full as the empty list", {});
    for (const int length : {1, 2, 23, 24})
      add("full", 0, fmt::format("10x{}", length), "Full, spelt out", Widths(length, kMax));
    add("tiered", 0, "", "the table 10x4,8x4,6x16", tiered_widths());
    add("monotonic", 0, "falling", "one long ramp down",
        by_slot([](int i) { return kMax - i * kWidths / kSlots; }));
    add("monotonic", 0, "rising", "one long ramp up",
        by_slot([](int i) { return kMin + i * kWidths / kSlots; }));
    add("colliding", 0, "first", "shares its id with the next table",
        widths_from_suffix("AAAAAAAA9877666664444444"));
    add("colliding", 0, "second", "shares its id with the last table",
        widths_from_suffix("AAAAAAAAAA99988888887777"));
    add("colliding", 0, "with-full", "has the id of Full",
        widths_from_suffix("7459A6959495A95A66595549"));
    add("colliding", 0, "hash-0", "hashes to 0, so its id is 1",
        widths_from_suffix("9A6976786845555674744864"));
    add("colliding", 0, "hash-1", "hashes to 1", widths_from_suffix("767AA965867665A5A5967875"));
  }
};

}  // namespace

std::vector<std::string> two_hundred_names() {
  std::vector<std::string> names(200);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("T{}", i);
  return names;
}

Widths tiered_widths() { return widths_from_suffix("AAAA88886666666666666666"); }

const std::vector<ShapedTable>& shaped_tables() {
  static const std::vector<ShapedTable> tables = [] {
    Shapes shapes;
    shapes.add_special();
    for (int width = kMin; width <= kMax; ++width) {
      shapes.add_patterns(width);
      shapes.add_by_position(width);
    }
    return shapes.tables;
  }();
  return tables;
}

std::vector<ShapedTable> plain_tables() {
  std::vector<ShapedTable> tables;
  for (int width = kMin; width <= kMax; ++width)
    tables.push_back({fmt::format("w{}", width), "", {}, Widths(kSlots, width)});
  tables.push_back({"tiered", "", {}, tiered_widths()});
  tables.push_back({"padded", "", {}, {5, 9, 4, 7, 5}});  // 707 bits: five are padding
  return tables;
}

}  // namespace posewire::suite
