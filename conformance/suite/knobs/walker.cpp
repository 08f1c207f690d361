#include "knobs/walker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cases/game_samples.hpp"
#include "posewire/narrowing.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {

KnobWalker::Within::Within(Knob& knob, std::string_view role, std::string_view place, int item)
    : Within(knob) {
  knob.role = role;
  if (!knob.place.empty() && !place.empty()) knob.place += ", ";
  knob.place += place;
  if (knob.item < 0) knob.item = item;
}

KnobWalker::Within KnobWalker::at_item(std::string_view noun, std::size_t number) {
  return at(fmt::format("{} {}", noun, number), static_cast<int>(number));
}

std::int64_t KnobWalker::offer(Quantity quantity, std::int64_t value, std::int64_t least,
                               std::int64_t most) {
  knob_.quantity = quantity;
  knob_.value = value;
  knob_.least = std::min(value, std::max(least, quantity->least));
  knob_.most = std::max(value, std::min(most, quantity->most));
  return std::clamp(turn_(knob_), knob_.least, knob_.most);
}

void KnobWalker::width(Width& width) {
  width = width_of(static_cast<int>(offer("width", width.bits())));
}

void KnobWalker::table(Widths& widths) {
  widths.resize(offer("number of widths", std::ssize(widths), 0, kSlots), Table::MaxBits);
  for (std::size_t slot = 0; slot < widths.size(); ++slot) {
    const Within here = at_item("slot", slot);
    number("width", widths[slot]);
  }
}

void KnobWalker::lane(Lane& lane) {
  number("lane width", lane.bits);
  number("offset flag", lane.offset);
}

void KnobWalker::name(std::string& name) {
  std::u32string characters = to_utf32(name);
  length("length of the name", characters, U'n');
  name.clear();
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const Within here = at_item("character", i);
    if (!is_kept()) continue;
    const std::int64_t character = offer("character", characters[i]);
    // A surrogate is no character.
    append_utf8(name, character >> 11 == 0xD800 >> 11 ? 0xE000 : static_cast<char32_t>(character));
  }
}

void KnobWalker::rotation(QuaternionBits& rotation) {
  constexpr std::array<Quantity, 4> kComponents = {"x", "y", "z", "w"};
  for (std::size_t i = 0; i < 4; ++i)
    rotation[i] = float_at(offer(kComponents[i], place_of_float(rotation[i])));
}

void KnobWalker::word(Word& word, int level_bits) {
  constexpr std::array<Quantity, 3> kLevelsOfAWord = {"level a", "level b", "level c"};
  Fields fields = split_fields(word, level_bits);
  number("selector", fields.selector);
  for (std::size_t i = 0; i < 3; ++i)
    number(kLevelsOfAWord[i], fields.levels[i], (1 << level_bits) - 1);
  word = join_fields(fields, level_bits);
}

void KnobWalker::pose(Pose& pose) {
  number("count", pose.count);
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    const Within here = at_item("slot", slot);
    word(pose.packed[slot]);
  }
}

void KnobWalker::transform(TransformBits& transform) {
  constexpr std::array<Quantity, 3> kAxes = {"position x", "position y", "position z"};
  for (std::size_t i = 0; i < 3; ++i)
    transform.position[i].bits =
        float_at(offer(kAxes[i], place_of_float(transform.position[i].bits)));
  number("teleport counter", transform.teleports);
  const Within here = at("the rotation");
  QuaternionBits bits = transform.rotation_bits();
  rotation(bits);
  transform.rotation = std::bit_cast<std::array<FloatBits, 4>>(bits);
}

void KnobWalker::value(const GameType& type, std::size_t lane, Word& value) {
  if (type.table && lane > 0) return word(value, type.table->widths()[lane - 1].bits());
  number(type.table ? Quantity("count") : Quantity("value"), value, top_of(type.lanes[lane]));
}

void KnobWalker::change(const GameType& type, std::size_t lane, std::optional<Change>& change) {
  if (offer("change flag", change ? 1 : 0) == 0) return change.reset();
  Change& it = change ? *change : change.emplace();
  if (!has_sizes(type.lanes[lane])) it.size = Change::kWhole;
  if (has_sizes(type.lanes[lane])) number("size", it.size);
  const Word top = top_of({field_bits(type.lanes[lane], it.size)});
  it.field &= top;
  const Within role = as("sent");
  type.table ? value(type, lane, it.field) : number("field", it.field, top);
}

void KnobWalker::values(const GameType& type, Values& values) {
  for (std::size_t lane = 0; lane < std::min(values.size(), type.lanes.size()); ++lane) {
    const Within here = at_lane(type, lane);
    value(type, lane, values[lane]);
  }
}

EntityPlan walk_entities(KnobWalker& walker, const std::vector<Entity>& entities, Entity least) {
  std::set<Entity> taken(entities.begin(), entities.end());
  const std::int64_t size = walker.offer("number of entities", std::ssize(entities));
  EntityPlan plan;
  Entity next = entities.back();
  for (int item = 0; item < size; ++item) {
    const Entity old = entities[std::min<std::size_t>(item, entities.size() - 1)];
    if (item >= std::ssize(entities)) {
      while (next == 0 || !taken.insert(next).second) ++next;
    }
    Entity entity = item < std::ssize(entities) ? old : next;
    const KnobWalker::Within here = walker.at(fmt::format("entity {}", entity), item);
    if (!walker.is_kept()) continue;
    const auto other = static_cast<Entity>(walker.offer("entity", entity, least));
    if (taken.insert(other).second) entity = other;
    plan[old].emplace_back(entity, item);
  }
  return plan;
}

std::map<Entity, int> items_in(const EntityPlan& plan) {
  std::map<Entity, int> items;
  for (const auto& [old, planned] : plan) items.insert(planned.begin(), planned.end());
  return items;
}

std::vector<std::string> spare_names(std::size_t count, const std::vector<std::string>& taken) {
  std::set<TypeId> ids;
  for (const std::string& name : taken) ids.insert(type_id(to_utf16(name)));
  std::vector<std::string> names;
  for (int number = 0; names.size() < count; ++number) {
    std::string name = fmt::format("S{}", number);
    if (ids.insert(type_id(to_utf16(name))).second) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace posewire::suite
