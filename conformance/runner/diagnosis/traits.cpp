#include "diagnosis/traits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>

#include "judges/geometry.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

constexpr std::int64_t bit(auto index) { return std::int64_t{1} << index; }
bool any_of(const auto& list, auto holds) { return std::any_of(list.begin(), list.end(), holds); }

auto highest(const auto& list) {
  return list.empty() ? 0 : *std::max_element(list.begin(), list.end());
}

// For operations that have no traits of their own.
template <class T>
void add_traits(Traits& traits, const T& request) {
  T::fields(request, [&]<class Field>(std::string_view key, const Field& field) {
    if constexpr (std::integral<Field>) {
      traits.number("`{}`", field, key);
    } else if constexpr (requires { field.size(); }) {
      traits.number("the length of `{}`", field.size(), key);
    }
  });
}

void add_traits(Traits& traits, const op::Sweep& sweep) {
  traits.number("the first input", sweep.start);
}

void add_traits(Traits& traits, const op::Table& request) {
  const Widths given = request.uniform ? Widths(kSlots, *request.uniform) : request.widths;
  const auto is_invalid = [](int width) {
    return width < Table::MinBits || width > Table::MaxBits;
  };
  const bool valid = given.size() <= kSlots && !any_of(given, is_invalid);
  traits.flag("it is spelt with Uniform", request.uniform.has_value());
  traits.flag("it is spelt as a list", !request.uniform);
  traits.flag("it must be refused", !valid);
  traits.flag("a width is outside 4 to 10", any_of(given, is_invalid));
  traits.flag("the first width is valid", !given.empty() && !is_invalid(given[0]));
  traits.flag("the widths rise somewhere", !std::is_sorted(given.rbegin(), given.rend()));
  traits.flag("a width is 0", any_of(given, [](int width) { return width == 0; }));
  traits.flag("it is Full", valid && table_of(given) == Table::Full());
  traits.flag("it is valid and not Full", valid && table_of(given) != Table::Full());
  traits.flag("the last slot has width 10", valid && table_of(given).widths().back() == Width());
  traits.number("the number of widths", given.size());
  traits.number("the least width",
                given.empty() ? Table::MaxBits : *std::min_element(given.begin(), given.end()));
  traits.number("the greatest width", valid ? highest(widths_of(table_of(given))) : highest(given));
}

void add_traits(Traits& traits, const op::TypeId& request) {
  const std::u16string units = to_utf16(request.name);
  traits.flag("the id is 1", type_id(units) == 1);
  traits.number("the highest code point", highest(to_utf32(request.name)));
  traits.number("the length of the name", units.size());
}

void add_traits(Traits& traits, const op::Manifest& request) {
  std::vector<TypeId> ids;
  std::set<std::size_t> digits;
  char32_t highest_letter = 0;
  for (const TypeEntry& type : request.types) {
    ids.push_back(type.widths ? type_id(table_of(*type.widths)) : type_id(to_utf16(type.name)));
    digits.insert(std::to_string(ids.back()).size());
    highest_letter = std::max<char32_t>(highest_letter, highest(to_utf32(type.name)));
  }
  const Result<Registry> registry = Registry::Of(ids);
  traits.flag("they are not registered in wire order", !std::is_sorted(ids.begin(), ids.end()));
  std::sort(ids.begin(), ids.end());
  const bool spread = ids.size() > 1 && ids.back() - ids.front() >= 0x80000000;
  traits.flag("two types have one id", !registry);
  traits.flag("two ids are 2^31 or more apart", spread);
  traits.flag("ids are on both sides of 2^31",
              ids.size() > 1 && (ids.front() ^ ids.back()) >= 0x80000000);
  traits.flag("the ids differ in their number of decimal digits", digits.size() > 1);
  traits.flag("the ManifestHash is 0", registry && registry->manifest_hash() == 0);
  traits.flag("an id is 1", any_of(ids, [](TypeId id) { return id == 1; }));
  traits.flag("a type is a pose replicator",
              any_of(request.types, [](const TypeEntry& type) { return type.widths; }));
  traits.number("the number of types", ids.size());
  traits.number("the highest code point", highest_letter);
}

void add_traits(Traits& traits, const op::Pack& request) {
  const QuaternionBits bits =
      request.quaternions.empty() ? QuaternionBits() : request.quaternions[0];
  const Rotation given = to_doubles(bits);
  const double squared_length = dot(given, given);
  const Fields fields = split_fields(pack(to_floats(bits)), 10);
  const Rotation unit = normalised(given);
  const double largest = std::abs(unit[fields.selector]);
  bool tied = false;
  bool on_a_boundary = false;
  for (Word i = 0; i < 4; ++i) {
    if (i == fields.selector) continue;
    tied = tied || largest - std::abs(unit[i]) < 1e-6;
    on_a_boundary = on_a_boundary || std::abs(std::remainder(unit[i] / kStep, 1)) < 1e-3;
  }
  traits.flag("the squared length is not finite", !(squared_length < 3.4e38));
  traits.flag("the squared length is below 1e-10", squared_length < 1e-10);
  traits.flag("the squared length is below 1e-5", squared_length < 1e-5);
  traits.flag("two components nearly tie for the largest", tied);
  traits.flag("a component is at the boundary between two levels", on_a_boundary);
  traits.flag("a component is at a boundary or in a tie, or the length is extreme",
              on_a_boundary || tied || !(squared_length > 1e-10 && squared_length < 1e30));
  traits.flag("the length is not exactly 1", squared_length != 1);
  traits.flag("the dropped component is negative", given[fields.selector] < 0);
  traits.flag("x is negative", given[0] < 0);
  traits.flag("w and the dropped component differ in sign",
              (given[3] < 0) != (given[fields.selector] < 0));
  traits.flag("a component is negative", any_of(given, [](double each) { return each < 0; }));
  traits.set("the selector is {}", bit(fields.selector));
}

void add_traits(Traits& traits, const op::Unpack& request) {
  const Word word = request.packed.empty() ? 0 : request.packed[0];
  const Fields fields = split_fields(word, 10);
  double sum = 0;
  for (const Word level : fields.levels) sum += std::pow(level * kStep - kRange, 2);
  traits.flag("the three squares exceed 1", sum > 1);
  traits.flag("the three squares do not exceed 1", sum <= 1);
  traits.flag("the word's top bit is set", word >> 31 != 0);
  traits.flag("a level is 512", any_of(fields.levels, [](Word level) { return level == 512; }));
  traits.set("the selector is {}", bit(fields.selector));
}

void add_word_traits(Traits& traits, Width width, Word word) {
  traits.set("the width is {}", bit(width.bits()));
  traits.set("the selector is {}", bit(word & 3));
  traits.flag("the word's top bit is set", word >> 31 != 0);
}

void add_traits(Traits& traits, const op::Narrow& request) {
  add_word_traits(traits, request.width, request.packed.empty() ? 0 : request.packed[0]);
}

void add_traits(Traits& traits, const op::Widen& request) {
  const Word lane = request.narrowed.empty() ? 0 : request.narrowed[0];
  add_word_traits(traits, request.width, lane);
  traits.flag("bits above the lane are set",
              static_cast<int>(std::bit_width(lane)) > request.width.lane_bits());
}

void add_traits(Traits& traits, const op::Encode& request) {
  traits.table(request.widths);
  traits.number("the count", request.pose.count);
}

// `inputs` has the bytes of each, and the bits that it should hold.
void add_stream_traits(Traits& traits,
                       std::initializer_list<std::pair<const Bytes*, std::size_t>> inputs) {
  std::size_t missing = 0;
  bool longer = false;
  bool trailing = false;
  for (const auto& [bytes, bits] : inputs) {
    missing = std::max(missing, (bits + 7) / 8 - std::min((bits + 7) / 8, bytes->size()));
    longer = longer || bytes->size() > (bits + 7) / 8;
    trailing = trailing || has_trailing_data(*bytes, bits);
  }
  traits.flag("an input is cut short", missing > 0);
  traits.flag("bytes follow the last field", longer);
  traits.flag("something follows the last field", trailing);
  traits.number("the number of bytes missing", missing);
}

void add_traits(Traits& traits, const op::Decode& request) {
  add_stream_traits(traits, {{&request.bytes, record_bits(table_of(request.widths))}});
  traits.table(request.widths);
  traits.number("the count", bits_at(request.bytes, 0, kCountBits));
}

void add_delta_traits(Traits& traits, const Table& table, const Result<Record>& baseline,
                      const Delta& delta) {
  std::array<std::int64_t, 2> slots{};
  std::array<std::int64_t, 2> widths{};
  bool redundant = false;
  for (int lane = 0; lane < kLanes; ++lane) {
    redundant = redundant || (baseline && delta[lane] == (*baseline)[lane]);
    if (lane == 0) continue;
    slots[delta[lane] ? 1 : 0] |= bit(lane - 1);
    widths[delta[lane] ? 1 : 0] |= bit(table.widths()[lane - 1].bits());
  }
  traits.flag("the count changes", delta[0].has_value());
  traits.flag("a flagged lane is as in the baseline", redundant);
  traits.flag("a lane becomes 0xFFFFFFFF",
              any_of(delta, [](auto lane) { return lane == ~Word{0}; }));
  traits.flag("the delta is no shorter than the record",
              delta_bits(table, delta) >= record_bits(table));
  traits.number("the number of lanes that change",
                std::popcount(static_cast<Word>(slots[1])) + (delta[0] ? 1 : 0));
  traits.number("the higher count", std::max(baseline ? (*baseline)[0] : 0, delta[0].value_or(0)));
  traits.set("slot {} changes", slots[1]);
  traits.set("a slot of width {} changes", widths[1]);
  traits.set("a slot of width {} does not change", widths[0]);
  traits.table(widths_of(table));
}

void add_traits(Traits& traits, const op::DeltaEncode& request) {
  const Table table = table_of(request.widths);
  const Result<Record> baseline = parse_record(table, request.baseline);
  const Result<Record> current = parse_record(table, request.current);
  add_stream_traits(
      traits, {{&request.baseline, record_bits(table)}, {&request.current, record_bits(table)}});
  traits.flag("the two inputs are equal", request.baseline == request.current);
  add_delta_traits(traits, table, baseline,
                   baseline && current ? make_delta(*baseline, *current) : Delta());
}

void add_traits(Traits& traits, const op::DeltaDecode& request) {
  const Table table = table_of(request.widths);
  BitReader reader(request.delta);
  const Result<Delta> delta = read_delta(reader, table);
  add_stream_traits(traits,
                    {{&request.baseline, record_bits(table)},
                     {&request.delta, delta ? reader.bits_read() : request.delta.size() * 8 + 1}});
  traits.flag("the delta is cut short", !delta);
  add_delta_traits(traits, table, parse_record(table, request.baseline), delta ? *delta : Delta());
}

void add_traits(Traits& traits, const op::Capture& request) {
  const std::vector<int>& selection = request.selection;
  const auto is_lacking = [&](int joint) { return joint < 0 || joint >= std::ssize(request.rig); };
  const auto is_nan = [](const QuaternionBits& joint) {
    return any_of(to_floats(joint), [](float c) { return std::isnan(c); });
  };
  traits.flag("a selected joint is negative",
              any_of(selection, [](int joint) { return joint < 0; }));
  traits.flag("the rig lacks a selected joint", any_of(selection, is_lacking));
  traits.flag("a joint is selected twice",
              std::set(selection.begin(), selection.end()).size() < selection.size());
  traits.flag("the selection is not in ascending order",
              !std::is_sorted(selection.begin(), selection.end()));
  traits.flag("the rig holds a NaN", any_of(request.rig, is_nan));
  traits.number("the length of the selection", selection.size());
  traits.number("the number of joints", request.rig.size());
}

void add_traits(Traits& traits, const op::Apply& request) {
  add_traits(traits, op::Capture{request.rig, request.selection});
  traits.flag("the count is below the selection's length",
              request.pose.count < request.selection.size());
  traits.flag("the count is not the selection's length",
              request.pose.count != request.selection.size());
  traits.number("the count", request.pose.count);
}

}  // namespace

void Traits::table(const Widths& widths) {
  const Table table = table_of(widths);
  std::int64_t present = 0;
  for (const Width width : table.widths()) present |= bit(width.bits());
  flag("the record ends on a byte's end", record_bits(table) % 8 == 0);
  flag("the record does not end on a byte's end", record_bits(table) % 8 != 0);
  set("a slot has width {}", present);
}

Traits traits_of(const Request& request) {
  Traits traits;
  request.visit([&](const auto& fields) { add_traits(traits, fields); });
  return traits;
}

}  // namespace posewire::suite
