// A game's registry, as its user lists it in a file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "posewire/identity.hpp"
#include "posewire/mixed.hpp"
#include "posewire/transform.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxGameTypes = 1024;

struct GameType {
  std::string name;
  Lanes lanes;  // none if they are unknown
  bool built_in = false;
  std::optional<Table> table;  // set for poses
  std::optional<Axes> axes;    // set for transforms

  TypeId id() const;
  // Such as "slot 3", "x" or "lane 2".
  std::string name_of_lane(std::size_t lane) const;
};

GameType pose_type(const Table& table);
GameType transform_type(Axes axes);

struct GameTypes {
  std::vector<GameType> by_index;  // in wire order
  ManifestHash manifest_hash = 0;

  TypeLanes lanes() const;
};

// Throws InputError, naming the line.
GameTypes read_game_types(TextFile file);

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
