#include "trace/nearby_registries.hpp"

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
