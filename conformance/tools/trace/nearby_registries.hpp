#pragma once

#include <map>

#include "protocol/game_types.hpp"

namespace posewire::suite {

// Those that differ from it in the width of one slot.
std::vector<Table> tables_one_slot_from(const Table& table);
// The same registry, with another table for its poses. Nothing if two ids would then be equal.
std::optional<Registry> registry_with(const GameTypes& types, const Table& table);

// Finds the registry that a handshake was made with, among those that have the game's own types as
// they are listed, and any of the engine's, with any standard table and mask; or that are as listed
// but for the width of one slot.
class NearbyRegistries {
 public:
  struct Edit {
    std::vector<std::string> without;
    std::vector<std::string> with;
    std::string slot;  // such as "slot 23 has 5 bits for 6", if that is all
  };

  explicit NearbyRegistries(const GameTypes& listed) : listed_(listed) {}
  std::optional<Edit> edit_that_gives(ManifestHash hash);

 private:
  void search();

  const GameTypes& listed_;
  std::map<ManifestHash, Widths> one_slot_away_;
  std::map<TypeId, std::string> names_;
  std::map<ManifestHash, std::vector<TypeId>> engine_types_by_hash_;
};

}  // namespace posewire::suite
