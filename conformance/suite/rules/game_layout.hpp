#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/game_types.hpp"
#include "protocol/message.hpp"

namespace posewire::suite {

// What --table or --registry says of a codec: that it is built for one table, or for one game's
// types.
struct GameLayout {
  std::optional<Table> table;  // a registry's is that of its poses, if it has any
  std::optional<GameTypes> registry;
  std::vector<std::string> option;  // as it would be typed again

  // At most one may be given. Throws InputError.
  static GameLayout of(const std::optional<std::string>& table,
                       const std::optional<std::string>& registry_file);

  bool is_open() const { return !table && !registry; }
  bool has_poses() const { return !registry || table; }
  std::string label() const;  // "the table uniform:6"; empty if it is open
  // Whether a codec that is built for this layout can be asked that.
  bool admits(const Request& request) const;

  // These two are for a registry.
  std::vector<MixedType> types() const;
  std::vector<std::string> names_beside_poses() const;
};

}  // namespace posewire::suite
