// A game's registry, as its user lists it in a file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "posewire/identity.hpp"
#include "posewire/mixed.hpp"
#include "posewire/transform.hpp"
#include "protocol/values.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxGameTypes = 1024;

struct GameType {
  std::string name;
  Lanes lanes;  // none if they are unknown
  bool built_in = false;
  std::optional<Table> table;       // set for poses
  std::optional<Axes> axes;         // set for transforms
  std::vector<std::string> joints;  // of the slots, where a rig names them

  TypeId id() const;
  // Such as "slot 3", "slot 3 (Spine)", "x" or "lane 2".
  std::string name_of_lane(std::size_t lane) const;
};

GameType pose_type(const Table& table);
GameType transform_type(Axes axes);

// It is taken for a pose or a transform if it has the name and the lanes of one.
GameType game_type_of(const std::string& name, const Lanes& lanes);

struct GameTypes {
  std::vector<GameType> by_index;  // in wire order
  ManifestHash manifest_hash = 0;

  TypeLanes lanes() const;
  // The wire index of the first type of poses.
  std::optional<Word> poses() const;
};

// Throws InputError, naming the line.
GameTypes read_game_types(TextFile file);

}  // namespace posewire::suite
