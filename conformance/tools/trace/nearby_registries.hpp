#pragma once

#include <map>

#include "protocol/game_types.hpp"

namespace posewire::suite {

// Finds the registry that a handshake was made with, among those that have the game's own types as
// they are listed, and any of the engine's, with any standard table and mask.
class NearbyRegistries {
 public:
  struct Edit {
    std::vector<std::string> without;
    std::vector<std::string> with;
  };

  explicit NearbyRegistries(const GameTypes& listed) : listed_(listed) {}
  std::optional<Edit> edit_that_gives(ManifestHash hash);

 private:
  void search();

  const GameTypes& listed_;
  std::map<TypeId, std::string> names_;
  std::map<ManifestHash, std::vector<TypeId>> engine_types_by_hash_;
};

}  // namespace posewire::suite
