#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "judges/describe.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

struct Identity {
  std::string name;
  TypeId id = 0;
  ManifestHash alone = 0;
};

// Also requires the three operations to agree on the table's id.
Identity identify(Probe& probe, const op::Table& spelling) {
  const auto table = probe.ask(spelling);
  const Widths widths = spelling.uniform ? Widths(kSlots, *spelling.uniform) : spelling.widths;
  const auto manifest = probe.ask(op::Manifest{{{widths, {}}}});
  const TypeId of_name = probe.ask(op::TypeId{table.type_name}).type_id;
  if (table.type_id != of_name) {
    probe.fail({describe(spelling),
                {difference("TypeId, against that of its name", hex_word(of_name),
                            hex_word(table.type_id))}});
  }
  if (manifest.type_ids != std::vector{table.type_id}) {
    probe.fail({describe(spelling),
                {fmt::format("a registry of this table alone does not hold just its id, {}",
                             hex_word(table.type_id))}});
  }
  return {table.type_name, table.type_id, manifest.hash};
}

Identity identify(Probe& probe, const Widths& widths) {
  return identify(probe, op::Table{widths, std::nullopt});
}

void spellings(Draw& draw, Probe& probe) {
  Widths shortest = draw.one_in(3) ? Widths() : draw.widths();
  while (!shortest.empty() && shortest.back() == Table::MaxBits) shortest.pop_back();
  op::Table other{shortest, std::nullopt};
  other.widths.resize(draw.between(static_cast<int>(shortest.size()), kSlots), Table::MaxBits);
  const Widths all = widths_of(table_of(shortest));
  if (all == Widths(kSlots, all[0]) && draw.one_in(2)) other = {{}, all[0]};

  const Identity first = identify(probe, shortest);
  const Identity second = identify(probe, other);
  if (first.name == second.name && first.alone == second.alone) return;
  probe.fail({fmt::format("{} against {}", describe(other), describe(op::Table{shortest})),
              {first.name != second.name
                   ? difference("type name", in_quotes(first.name), in_quotes(second.name))
                   : difference("ManifestHash", hex_word(first.alone), hex_word(second.alone))}});
}

// Tables that a careless suffix would confuse: one slot changed, two swapped, or any other.
Widths neighbour(Draw& draw, const Widths& widths) {
  Widths other = widths_of(table_of(widths));
  const int style = draw.between(0, 2);
  const int slot = draw.between(0, kSlots - 1);
  if (style == 0) other[slot] = draw.width();
  if (style == 1) std::swap(other[slot], other[draw.between(0, kSlots - 1)]);
  return style == 2 ? draw.widths() : other;
}

void own_suffix(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  const Widths other = neighbour(draw, widths);
  const std::string bare = probe.ask(op::Table{}).type_name;
  const Identity first = identify(probe, widths);
  if (table_of(widths) != Table::Full() && (first.name == bare || !first.name.starts_with(bare))) {
    probe.fail(
        {"table " + describe(widths),
         {difference("type name", in_quotes(bare) + " and a suffix", in_quotes(first.name))}});
  }
  if (table_of(widths) == table_of(other)) return;
  const Identity second = identify(probe, other);
  const std::string both = fmt::format("tables {} and {}", describe(widths), describe(other));
  if (first.name == second.name) probe.fail({both, {"both are called " + in_quotes(first.name)}});
  const auto true_hash = [](TypeId id) { return Registry::Of(std::array{id})->manifest_hash(); };
  const bool true_collision = first.id == second.id || true_hash(first.id) == true_hash(second.id);
  if (first.alone == second.alone && !true_collision) {
    probe.fail(
        {both, {"their ids differ, but both have the ManifestHash " + hex_word(first.alone)}});
  }
}

void collisions_are_rare(Draw& /*draw*/, Probe& probe) {
  std::set<TypeId> ids;
  std::size_t tables = 0;
  for (int slot = 0; slot < kSlots; ++slot) {
    for (int width = Table::MinBits; width < Table::MaxBits; ++width, ++tables) {
      Widths widths(slot + 1, Table::MaxBits);
      widths[slot] = width;
      ids.insert(probe.ask(op::Table{widths}).type_id);
    }
  }
  if (ids.size() * 2 >= tables) return;
  probe.fail({fmt::format("the {} tables with one narrowed slot", tables),
              {difference("different TypeIds", fmt::format("at least {}", tables / 2),
                          std::to_string(ids.size()))}});
}

// Their names all differ.
std::vector<TypeEntry> some_types(Draw& draw) {
  std::vector<TypeEntry> types = {{draw.widths(), {}}};
  for (const Word word : draw.words(8))
    types.push_back({std::nullopt, fmt::format("Game.T{}_{}", types.size(), word)});
  return types;
}

void registration_order(Draw& draw, Probe& probe) {
  std::vector<TypeEntry> types = some_types(draw);
  const op::Manifest request{types};
  const Reply reply = probe.ask_or_refuse(request);
  if (!reply.ok()) {  // right only if two ids collide
    std::set<TypeId> ids;
    for (const TypeEntry& type : types)
      ids.insert(type.widths ? probe.ask(op::Table{*type.widths}).type_id
                             : probe.ask(op::TypeId{type.name}).type_id);
    if (ids.size() < types.size()) return;
    probe.fail({describe(request), {"expected a result, got a refusal: " + in_quotes(reply.why)}});
  }
  std::reverse(types.begin(), types.end());
  std::rotate(types.begin(), types.begin() + draw.between(0, static_cast<int>(types.size()) - 1),
              types.end());
  const auto& first = reply.of<op::Manifest>();
  const auto second = probe.ask(op::Manifest{types});
  if (first == second) return;
  probe.fail({describe(request),
              {first.type_ids != second.type_ids
                   ? "registered in another order, they get other wire indices"
                   : difference("ManifestHash, in another order", hex_word(first.hash),
                                hex_word(second.hash))}});
}

void duplicates(Draw& draw, Probe& probe) {
  std::vector<TypeEntry> types = some_types(draw);
  const auto last = static_cast<int>(types.size()) - 1;
  TypeEntry again = types[draw.between(0, last)];
  if (again.widths && draw.one_in(2)) {
    again = {std::nullopt, probe.ask(op::Table{*again.widths}).type_name};
  } else if (again.widths) {
    again.widths->resize(kSlots, Table::MaxBits);
  }
  types.insert(types.begin() + draw.between(0, last + 1), again);
  const op::Manifest request{types};
  if (probe.ask_or_refuse(request).ok())
    probe.fail({describe(request), {"one type is there twice, and was not refused"}});
}

void any_name(Draw& draw, Probe& probe) { probe.ask_or_refuse(op::TypeId{draw.name()}); }

void any_manifest(Draw& draw, Probe& probe) {
  std::vector<TypeEntry> types;
  for (const int kind : draw.numbers(6, 0, 2)) {
    types.push_back(kind == 2 ? TypeEntry{draw.widths(), {}}
                              : TypeEntry{std::nullopt, draw.name()});
  }
  probe.ask_or_refuse(op::Manifest{types});
}

// What the vectors would ask of a layout, if they had it.
void own_layout(Draw& draw, Probe& probe) {
  if (draw.layout == nullptr || draw.layout->is_open()) return;
  const GameLayout& layout = *draw.layout;
  op::Manifest manifest;
  if (layout.table) {
    probe.ask_or_refuse(op::Table{widths_of(*layout.table)});
    manifest.types.push_back({widths_of(*layout.table)});
  }
  const GameTypes registry = layout.registry.value_or(GameTypes());
  for (const GameType& type : registry.by_index) {
    probe.ask_or_refuse(op::TypeId{type.name});
    if (type.axes) probe.ask_or_refuse(op::TransformType{type.axes->mask()});
    if (!type.table) manifest.types.push_back({std::nullopt, type.name});
  }
  probe.ask_or_refuse(manifest);
  std::reverse(manifest.types.begin(), manifest.types.end());
  probe.ask_or_refuse(manifest);
}

}  // namespace

std::vector<Property> identity_properties() {
  constexpr Part kPart = Part::identity;
  const std::vector<Op> all = {"table", "type_id", "manifest"};
  return {
      Property{"spellings", kPart, Rule("IDN-10"), all, spellings},
      Property{"own-suffix", kPart, Rule("IDN-11"), all, own_suffix}.as_foundation(),
      Property{"collisions-are-rare", kPart, Rule("IDN-11"), {"table"}, collisions_are_rare}.once(),
      Property{"registration-order", kPart, Rule("IDN-12"), all, registration_order},
      Property{"duplicates", kPart, Rule("IDN-7"), {"table", "manifest"}, duplicates},
      Property{
          "own-layout", kPart, {}, {"table", "type_id", "manifest", "transform_type"}, own_layout}
          .once(),
      Property{"any-name", kPart, {}, {"type_id"}, any_name},
      Property{"any-manifest", kPart, {}, {"manifest"}, any_manifest}};
}

}  // namespace posewire::suite
