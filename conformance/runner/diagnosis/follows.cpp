// How the first wrong value of a reply moves as the request's knobs are turned.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cases/relay.hpp"
#include "diagnosis/experiment.hpp"
#include "knobs/walker.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

template <class T>
GameType type_of(const T& request) {
  if constexpr (requires { request.lanes; }) {
    return {{}, request.lanes};
  } else if constexpr (requires { request.axes; }) {
    return transform_type(request.axes);
  } else {
    return pose_type(table_of(request.widths));
  }
}

void read_record(KnobWalker& walker, const GameType& type, const Bytes& bytes,
                 std::optional<Values> values = {}) {
  if (const Result<Values> parsed = parse_values(type.lanes, bytes); !values && parsed)
    values = *parsed;
  if (values) walker.values(type, *values);
}

void read_items(KnobWalker& walker, std::string_view noun, auto& list, auto read_item) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    const KnobWalker::Within here = walker.at_item(noun, i);
    read_item(list[i]);
  }
}

template <class T>
void read(KnobWalker& walker, const T& request, typename T::Result result) {
  const auto rotation = [&](QuaternionBits& each) { walker.rotation(each); };
  if constexpr (requires { request.current; }) {
    const GameType type = type_of(request);
    Values values;
    Changes changes;
    for (const BitField& field : delta_layout(type, result.bytes).fields)
      take_lane_field(field, values, changes);
    for (std::size_t lane = 0; lane < changes.size(); ++lane) {
      const KnobWalker::Within here = walker.at(type.name_of_lane(lane));
      walker.change(type, lane, changes[lane]);
    }
  } else if constexpr (requires { result.values; }) {
    read_record(walker, type_of(request), result.bytes, result.values);
  } else if constexpr (requires { result.bytes; }) {
    read_record(walker, type_of(request), result.bytes);
  } else if constexpr (requires { result.transform; }) {
    walker.transform(result.transform);
  } else if constexpr (requires { result.pose; }) {
    if (!is_in_game_terms(result)) walker.pose(result.pose);
  } else if constexpr (requires { result.packed; }) {
    read_items(walker, "word", result.packed, [&](Word& word) { walker.word(word); });
  } else if constexpr (requires { result.narrowed; }) {
    read_items(walker, "lane", result.narrowed,
               [&](Word& word) { walker.word(word, request.width.bits()); });
  } else if constexpr (requires { result.quaternions; }) {
    read_items(walker, "rotation", result.quaternions, rotation);
  } else if constexpr (requires { result.rig; }) {
    read_items(walker, "joint", result.rig, rotation);
  } else if constexpr (requires { result.steps; }) {
    if (result.steps.empty()) return;
    if constexpr (requires { request.types; }) {
      const std::vector<GameType> types = in_wire_order(request.types);
      for (const HeldRecord& each : result.steps.back().records) {
        if (each.wire_index >= types.size()) continue;
        const KnobWalker::Within here =
            walker.at(fmt::format("entity {}, {}", each.entity, types[each.wire_index].name));
        read_record(walker, types[each.wire_index], each.bytes, each.values);
      }
    } else {
      for (HeldPose& each : result.steps.back().poses) {
        const KnobWalker::Within here = walker.at(fmt::format("entity {}", each.entity));
        if (!each.rotations) walker.pose(each.pose);
      }
    }
  }
}

// A reply's values, as if they were knobs.
std::vector<Knob> readings_of(const Request& request, const Reply& reply) {
  std::vector<Knob> readings;
  const Turn note = [&](const Knob& knob) { return readings.emplace_back(knob).value; };
  KnobWalker walker(note);
  if (reply.ok())
    request.visit([&]<class T>(const T& asked) { read(walker, asked, reply.of<T>()); });
  return readings;
}

std::optional<std::int64_t> value_in(const std::vector<Knob>& readings, const Knob& wanted) {
  const auto found = std::find_if(readings.begin(), readings.end(), [&](const Knob& each) {
    return each.quantity == wanted.quantity && each.role == wanted.role &&
           each.place == wanted.place;
  });
  return found == readings.end() ? std::nullopt : std::optional(found->value);
}

}  // namespace

std::string what_it_follows(const JudgedExchange& wrong, const std::vector<Trial>& trials) {
  const std::vector<Knob> right = readings_of(wrong.request, wrong.expected);
  std::vector<Knob> readings = readings_of(wrong.request, wrong.reply);
  std::erase_if(readings, [&](const Knob& each) {
    return value_in(right, each).value_or(each.value) == each.value;
  });
  if (readings.empty()) return {};
  const Knob& first = readings[0];
  const std::int64_t due = value_in(right, first).value();
  const std::string yours = "your" + first.name().substr(3);
  const bool is_a_float = first.quantity->scale == Scale::floating;

  std::set<std::int64_t> dues = {due};
  std::set<std::int64_t> gots = {first.value};
  std::set<std::int64_t> errors = {first.value - due};
  std::string moves_with;
  for (const Trial& trial : trials) {
    int copies = 0;
    bool is_a_copy = trial.knob.value == first.value &&
                     (trial.knob.quantity->scale == Scale::floating) == is_a_float;
    std::set<std::int64_t> while_none_is_due = {first.value};
    for (const auto& [setting, answer] : trial.answers) {
      const std::optional<std::int64_t> got =
          value_in(readings_of(answer.request, answer.reply), first);
      const std::optional<std::int64_t> expected =
          value_in(readings_of(answer.request, answer.expected), first);
      if (!got || !expected) continue;
      is_a_copy = is_a_copy && got == setting;
      if (got == expected) continue;
      ++copies;
      dues.insert(*expected);
      gots.insert(*got);
      errors.insert(*got - *expected);
      if (expected == due) while_none_is_due.insert(*got);
    }
    if (is_a_copy && copies >= 2)
      return fmt::format("{} is {}, and changes with it", yours, trial.knob.name());
    // With another size, the same name may stand for another value.
    if (while_none_is_due.size() > 2 && trial.knob.quantity->scale != Scale::size &&
        moves_with.empty())
      moves_with = trial.knob.name();
  }
  if (!moves_with.empty())
    return fmt::format("{} changed with {}, where the right one did not", yours, moves_with);
  if (dues.size() < 3) return {};
  if (gots.size() == 1)
    return fmt::format("in each of these changes that left it wrong, {} was {}", yours,
                       first.shown(first.value));
  if (errors.size() > 1 || is_a_float) return {};
  return fmt::format("in each of these changes that left it wrong, {} was {} too {}", yours,
                     std::abs(first.value - due), first.value > due ? "high" : "low");
}

}  // namespace posewire::suite
