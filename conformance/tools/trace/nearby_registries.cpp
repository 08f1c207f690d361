#include "trace/nearby_registries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/table_text.hpp"

namespace posewire::suite {
namespace {

// For each of the engine's types, the forms in which a game may have it.
std::vector<std::vector<GameType>> standard_forms() {
  std::vector<std::vector<GameType>> forms;
  for (const BuiltInType& type : built_in_types()) {
    std::vector<GameType>& own = forms.emplace_back();
    if (type.name == kBareName) {
      for (const Table& table : standard_tables()) own.push_back(pose_type(table));
    } else if (type.name == kTransformName) {
      for (int mask = 1; mask <= Axes::kAll; ++mask) own.push_back(transform_type(*Axes::Of(mask)));
    } else {
      own.push_back({std::string(type.name)});
    }
  }
  return forms;
}

}  // namespace

std::vector<Table> tables_one_slot_from(const Table& table) {
  std::vector<Table> tables;
  for (int slot = 0; slot < kSlots; ++slot) {
    Widths widths = widths_of(table);
    for (widths[slot] = Table::MinBits; widths[slot] <= Table::MaxBits; ++widths[slot]) {
      if (widths[slot] != table.widths()[slot].bits()) tables.push_back(table_of(widths));
    }
  }
  return tables;
}

std::optional<Registry> registry_with(const GameTypes& types, const Table& table) {
  std::vector<TypeId> ids;
  for (const GameType& type : types.by_index) ids.push_back(type.id());
  ids[types.poses().value()] = pose_type(table).id();
  const Result<Registry> registry = Registry::Of(ids);
  return registry ? std::optional(*registry) : std::nullopt;
}

void NearbyRegistries::search() {
  std::vector<TypeId> own;
  std::vector<std::vector<GameType>> forms = standard_forms();
  for (const GameType& type : listed_.by_index) {
    if (!type.built_in) own.push_back(type.id());
    // The listed table may be right, though it is not a standard one.
    for (std::vector<GameType>& each : forms) {
      if (type.table && each[0].table) each.push_back(type);
    }
  }
  std::vector<std::vector<TypeId>> choices = {{}};
  for (const std::vector<GameType>& each : forms) {
    const std::size_t without = choices.size();
    for (const GameType& form : each) {
      const TypeId id = form.id();
      names_[id] = form.name;
      for (std::size_t i = 0; i < without; ++i) {
        choices.push_back(choices[i]);
        choices.back().push_back(id);
      }
    }
  }
  for (const std::vector<TypeId>& choice : choices) {
    std::vector<TypeId> ids = own;
    ids.insert(ids.end(), choice.begin(), choice.end());
    if (const Result<Registry> registry = Registry::Of(ids))
      engine_types_by_hash_.emplace(registry->manifest_hash(), choice);
  }
}

std::optional<NearbyRegistries::Edit> NearbyRegistries::edit_that_gives(ManifestHash hash) {
  if (const std::optional<Word> poses = listed_.poses()) {
    const GameType& type = listed_.by_index[*poses];
    const Widths listed = widths_of(type.table.value());
    if (one_slot_away_.empty()) {
      for (const Table& table : tables_one_slot_from(table_of(listed))) {
        if (const std::optional<Registry> registry = registry_with(listed_, table))
          one_slot_away_.emplace(registry->manifest_hash(), widths_of(table));
      }
    }
    if (const auto found = one_slot_away_.find(hash); found != one_slot_away_.end()) {
      const auto [was, is] = std::ranges::mismatch(listed, found->second);
      return Edit{{type.name},
                  {pose_type(table_of(found->second)).name},
                  fmt::format("{} has {} bits for {}",
                              type.name_of_lane(1 + (was - listed.begin())), *is, *was)};
    }
  }
  if (names_.empty()) search();
  const auto found = engine_types_by_hash_.find(hash);
  if (found == engine_types_by_hash_.end()) return std::nullopt;
  Edit edit;
  for (const TypeId id : found->second) edit.with.push_back(names_.at(id));
  for (const GameType& type : listed_.by_index) {
    if (type.built_in && std::erase(edit.with, type.name) == 0) edit.without.push_back(type.name);
  }
  return edit;
}

}  // namespace posewire::suite
