#include "rules/game_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "protocol/table_text.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

class Admission {
 public:
  explicit Admission(const GameLayout& layout) : layout_(layout) {}

  bool operator()(const auto& request) const {
    if constexpr (requires { request.names; }) {
      if (!has_names(request.names)) return false;
    }
    if constexpr (requires { request.widths; }) {
      return is_the_table(request.widths);
    } else if constexpr (requires { request.width.bits(); }) {
      return has_width(request.width.bits());
    } else if constexpr (requires {
                           request.lanes;
                         }) {  // NOLINT(bugprone-branch-clone): they differ
      return has_type([&](const GameType& type) { return type.lanes == request.lanes; });
    } else if constexpr (requires { request.axes.mask(); }) {
      return has_mask(request.axes.mask());
    } else if constexpr (requires { request.name; }) {
      return has_type([&](const GameType& type) { return type.name == request.name; });
    } else {
      return true;
    }
  }
  bool operator()(const op::Table& request) const {
    return !request.uniform && is_the_table(request.widths);
  }
  bool operator()(const op::TransformType& request) const { return has_mask(request.axes); }
  bool operator()(const op::Sweep& sweep) const {
    return sweep.has_width() ? has_width(sweep.width) : sweep.of != Swept::position || has_mask(1);
  }
  bool operator()(const op::Manifest& request) const {
    for (const TypeEntry& type : request.types) {
      if (type.widths && !is_the_table(*type.widths)) return false;
    }
    const Result<Registry> registry = registry_of(request.types);
    return !layout_.registry ||
           (registry && registry->manifest_hash() == layout_.registry->manifest_hash);
  }
  bool operator()(const op::MixedReceive& request) const {
    if (layout_.registry && request.types.size() != layout_.registry->by_index.size()) return false;
    return std::all_of(request.types.begin(), request.types.end(), [&](const MixedType& listed) {
      if (!layout_.registry)
        return !listed.name.starts_with(kBareName) ||
               game_type_of(listed.name, listed.lanes).table == layout_.table;
      return has_type([&](const GameType& type) {
        return type.name == listed.name && type.lanes == listed.lanes;
      });
    });
  }

 private:
  bool is_the_table(const Widths& widths) const {
    return layout_.table && widths == widths_of(*layout_.table);
  }
  bool has_width(int bits) const {
    const Widths widths = layout_.table ? widths_of(*layout_.table) : Widths();
    return std::count(widths.begin(), widths.end(), bits) > 0;
  }
  bool has_type(const std::function<bool(const GameType&)>& is_it) const {
    return !layout_.registry ||
           std::any_of(layout_.registry->by_index.begin(), layout_.registry->by_index.end(), is_it);
  }
  bool has_mask(int mask) const {
    return has_type([&](const GameType& type) { return type.axes && type.axes->mask() == mask; });
  }
  bool has_names(const std::vector<std::string>& names) const {
    return !layout_.registry || names == layout_.names_beside_poses();
  }

  const GameLayout& layout_;
};

}  // namespace

GameLayout GameLayout::of(const std::optional<std::string>& table,
                          const std::optional<std::string>& registry_file) {
  if (table && registry_file)
    throw InputError("give --table or --registry, not both; a registry names its table");
  if (table)
    return {parse_table(*table), std::nullopt, {"--table", spelling_of(parse_table(*table))}};
  if (!registry_file) return {};
  GameLayout layout{
      std::nullopt, read_game_types(TextFile(*registry_file)), {"--registry", *registry_file}};
  for (const GameType& type : layout.registry->by_index) {
    if (type.table && layout.table)
      throw InputError(*registry_file + " has two pose types, and a game has one table (TAB-7)");
    if (type.table) layout.table = type.table;
  }
  return layout;
}

std::string GameLayout::label() const {
  std::string of_table = table ? "the table " + spelling_of(*table) : "";
  if (!registry) return of_table;
  return fmt::format("the registry {} of {}{}", hex_word(registry->manifest_hash),
                     counted(registry->by_index.size(), "type"), table ? " with " + of_table : "");
}

bool GameLayout::admits(const Request& request) const {
  return is_open() || request.visit(Admission(*this));
}

std::vector<MixedType> GameLayout::types() const {
  std::vector<MixedType> all;
  for (const GameType& type : registry.value().by_index) all.push_back({type.name, type.lanes});
  return all;
}

std::vector<std::string> GameLayout::names_beside_poses() const {
  std::vector<std::string> names;
  for (const GameType& type : registry.value().by_index) {
    if (!type.table) names.push_back(type.name);
  }
  return names;
}

}  // namespace posewire::suite
