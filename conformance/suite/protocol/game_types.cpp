#include "protocol/game_types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "protocol/table_text.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxNameBytes = 1000;

Axes parse_axes(std::string_view letters) {
  int mask = 0;
  for (const char letter : lower(letters)) {
    const std::size_t bit = std::string_view("xyzr").find(letter);
    mask |= bit == std::string_view::npos ? 16 : 1 << bit;
  }
  const Result<Axes> axes = Axes::Of(mask);
  if (!axes) {
    throw InputError(
        fmt::format("bad mask {}: it takes one or more of X, Y, Z and R", in_quotes(letters)));
  }
  return *axes;
}

// The engine's types are known in any letter case, and get the name that the engine hashes.
std::optional<GameType> engine_type(std::string_view name) {
  const std::size_t bracket = name.ends_with(']') ? name.find('[') : std::string_view::npos;
  const std::string bare = lower(name.substr(0, bracket));
  const std::string_view suffix =
      bare.size() == name.size() ? "" : name.substr(bracket + 1, name.size() - bracket - 2);
  if (bare == lower(kBareName)) return pose_type(suffix.empty() ? Table() : parse_table(suffix));
  if (bare == lower(kTransformName)) {
    return transform_type(bare.size() == name.size() ? Axes() : parse_axes(suffix));
  }
  for (const BuiltInType& type : built_in_types()) {
    if (lower(type.name) == lower(name)) return GameType{std::string(type.name), type.lanes, true};
  }
  return std::nullopt;
}

// The name of a generic type has spaces and commas between its brackets.
std::size_t end_of_name(std::string_view line) {
  int depth = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    depth += line[at] == '[' ? 1 : line[at] == ']' ? -1 : 0;
    if (depth == 0 && std::string_view(" \t,;:").find(line[at]) != std::string_view::npos)
      return at;
  }
  if (depth != 0) throw InputError("the brackets in the name do not match");
  return line.size();
}

GameType parse_type(std::string_view line) {
  const std::string_view name = line.substr(0, end_of_name(line));
  if (name.empty()) throw InputError("a line starts with a type's name");
  if (name.size() > kMaxNameBytes) throw InputError("the name is over the limit of 1,000 bytes");
  if (printable(name) != name) throw InputError(in_quotes(name) + " is not UTF-8 text");

  const std::string typed = lower(line.substr(name.size()));
  const std::vector<std::string_view> words = split(typed, " \t,;:");
  const Result<Lanes> lanes = parse_lanes(join(words, " "));
  if (!lanes) {
    throw InputError(fmt::format("the lanes of {}, {}: {}: {}", in_quotes(name),
                                 in_quotes(trim(line.substr(name.size()))), lanes.error().field,
                                 lanes.error().reason));
  }
  const std::optional<GameType> known = engine_type(name);
  if (!known) return {std::string(name), *lanes};
  if (!lanes->empty() && *lanes != known->lanes) {
    throw InputError(fmt::format("{} is built in, with the lanes {}; give no others", known->name,
                                 lanes_text(known->lanes)));
  }
  return *known;
}

}  // namespace

TypeId GameType::id() const { return type_id(to_utf16(name)); }

std::string GameType::name_of_lane(std::size_t lane) const {
  if (lane > 0 && lane <= joints.size())
    return fmt::format("{} ({})", lane_name(static_cast<int>(lane)), printable(joints[lane - 1]));
  if (table) return lane_name(static_cast<int>(lane));
  if (!axes) return fmt::format("lane {}", lane);
  std::vector<std::string> names;
  for (int axis = 0; axis < 3; ++axis) {
    if (axes->has_position(axis)) names.emplace_back(1, "xyz"[axis]);
  }
  if (axes->has_rotation())
    names.insert(names.end(), {"selector", "level a", "level b", "level c"});
  return lane < names.size() ? names[lane] : "teleports";
}

GameType pose_type(const Table& table) {
  return {type_name(table), pose_lanes(table), true, table, std::nullopt};
}

GameType transform_type(Axes axes) {
  return {transform_name(axes), transform_lanes(axes), true, std::nullopt, axes};
}

GameType game_type_of(const std::string& name, const Lanes& lanes) {
  if (name.starts_with(kBareName) && lanes.size() == kLanes) {
    Widths widths;
    for (const Lane lane : std::span(lanes).subspan(1)) widths.push_back((lane.bits - 2) / 3);
    if (const Result<Table> table = Table::For(widths);
        table && type_name(*table) == name && pose_lanes(*table) == lanes)
      return pose_type(*table);
  }
  for (int mask = 1; mask <= Axes::kAll && name.starts_with(kTransformName); ++mask) {
    if (GameType type = transform_type(*Axes::Of(mask)); type.name == name && type.lanes == lanes)
      return type;
  }
  return {name, lanes};
}

std::optional<Word> GameTypes::poses() const {
  for (Word index = 0; index < by_index.size(); ++index) {
    if (by_index[index].table) return index;
  }
  return std::nullopt;
}

TypeLanes GameTypes::lanes() const {
  TypeLanes all;
  for (const GameType& type : by_index) all.push_back(type.lanes);
  return all;
}

GameTypes read_game_types(TextFile file) {
  std::map<TypeId, GameType> by_id;
  while (const std::optional<std::string_view> typed = file.next_line()) {
    const std::string line = with_plain_spaces(typed->substr(0, typed->find('#')));
    if (trim(line).empty()) continue;
    try {
      if (by_id.size() == kMaxGameTypes) throw InputError("more types than the limit of 1,024");
      const GameType type = parse_type(trim(line));
      const auto [place, is_new] = by_id.emplace(type.id(), type);
      if (is_new) continue;
      throw InputError(
          place->second.name == type.name
              ? type.name + " is listed twice"
              : fmt::format("{} has the TypeId of {}, which a registry refuses (IDN-7)", type.name,
                            place->second.name));
    } catch (const InputError& error) {
      file.fail(error.what());
    }
  }
  if (by_id.empty())
    throw InputError(file.name() + " lists no types; it takes a name on each line");

  GameTypes types;
  std::vector<TypeId> ids;
  for (const auto& [id, type] : by_id) {  // IDN-6
    ids.push_back(id);
    types.by_index.push_back(type);
  }
  types.manifest_hash = Registry::Of(ids)->manifest_hash();
  return types;
}

}  // namespace posewire::suite
