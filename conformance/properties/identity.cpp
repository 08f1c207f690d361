#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "judges/describe.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/requests.hpp"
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
Identity identify(Probe& probe, const TableSpelling& spelling) {
  const Request request = ask::table(spelling);
  const Reply table = probe.ask(request);
  const Widths widths = spelling.uniform ? Widths(kSlots, *spelling.uniform) : spelling.widths;
  const Reply manifest = probe.ask(ask::manifest({{widths, {}}}));
  const TypeId of_name = probe.ask(ask::type_id(table.name)).hash;
  if (table.hash != of_name) {
    probe.fail({describe(request),
                {difference("TypeId, against that of its name", hex_word(of_name),
                            hex_word(table.hash))}});
  }
  if (manifest.words != std::vector{table.hash}) {
    probe.fail({describe(request),
                {fmt::format("a registry of this table alone does not hold just its id, {}",
                             hex_word(table.hash))}});
  }
  return {table.name, table.hash, manifest.hash};
}

Identity identify(Probe& probe, const Widths& widths) {
  return identify(probe, TableSpelling{widths, std::nullopt});
}

void spellings(Draw& draw, Probe& probe) {
  Widths shortest = draw.one_in(3) ? Widths() : draw.widths();
  while (!shortest.empty() && shortest.back() == Table::MaxBits) shortest.pop_back();
  TableSpelling other{shortest, std::nullopt};
  other.widths.resize(draw.between(static_cast<int>(shortest.size()), kSlots), Table::MaxBits);
  const Widths all = widths_of(table_of(shortest));
  if (all == Widths(kSlots, all[0]) && draw.one_in(2)) other = {{}, all[0]};

  const Identity first = identify(probe, shortest);
  const Identity second = identify(probe, other);
  if (first.name == second.name && first.alone == second.alone) return;
  probe.fail(
      {fmt::format("{} against {}", describe(ask::table(other)), describe(ask::table(shortest))),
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
  const std::string bare = probe.ask(ask::table(Widths())).name;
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
      ids.insert(probe.ask(ask::table(widths)).hash);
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
  const Request request = ask::manifest(types);
  const Reply first = probe.ask_or_refuse(request);
  if (!first.ok()) {  // right only if two ids collide
    std::set<TypeId> ids;
    for (const TypeEntry& type : types)
      ids.insert(probe.ask(type.widths ? ask::table(*type.widths) : ask::type_id(type.name)).hash);
    if (ids.size() < types.size()) return;
    probe.fail({describe(request), {"expected a result, got a refusal: " + in_quotes(first.why)}});
  }
  std::reverse(types.begin(), types.end());
  std::rotate(types.begin(), types.begin() + draw.between(0, static_cast<int>(types.size()) - 1),
              types.end());
  const Reply second = probe.ask(ask::manifest(types));
  if (first == second) return;
  probe.fail(
      {describe(request),
       {first.words != second.words ? "registered in another order, they get other wire indices"
                                    : difference("ManifestHash, in another order",
                                                 hex_word(first.hash), hex_word(second.hash))}});
}

void duplicates(Draw& draw, Probe& probe) {
  std::vector<TypeEntry> types = some_types(draw);
  const auto last = static_cast<int>(types.size()) - 1;
  TypeEntry again = types[draw.between(0, last)];
  if (again.widths && draw.one_in(2)) {
    again = {std::nullopt, probe.ask(ask::table(*again.widths)).name};
  } else if (again.widths) {
    again.widths->resize(kSlots, Table::MaxBits);
  }
  types.insert(types.begin() + draw.between(0, last + 1), again);
  const Request request = ask::manifest(types);
  if (probe.ask_or_refuse(request).ok())
    probe.fail({describe(request), {"one type is there twice, and was not refused"}});
}

void any_name(Draw& draw, Probe& probe) { probe.judge_reply_to(ask::type_id(draw.name())); }

void any_manifest(Draw& draw, Probe& probe) {
  std::vector<TypeEntry> types;
  for (const int kind : draw.numbers(6, 0, 2)) {
    types.push_back(kind == 2 ? TypeEntry{draw.widths(), {}}
                              : TypeEntry{std::nullopt, draw.name()});
  }
  probe.judge_reply_to(ask::manifest(types));
}

}  // namespace

std::vector<Property> identity_properties() {
  constexpr Part kPart = Part::identity;
  const std::vector<Op> all = {Op::table, Op::type_id, Op::manifest};
  return {{"spellings", kPart, Rule("IDN-10"), all, spellings},
          {"own-suffix", kPart, Rule("IDN-11"), all, own_suffix},
          {"collisions-are-rare", kPart, Rule("IDN-11"), {Op::table}, collisions_are_rare, 0},
          {"registration-order", kPart, Rule("IDN-12"), all, registration_order},
          {"duplicates", kPart, Rule("IDN-7"), {Op::table, Op::manifest}, duplicates},
          {"any-name", kPart, {}, {Op::type_id}, any_name},
          {"any-manifest", kPart, {}, {Op::manifest}, any_manifest}};
}

}  // namespace posewire::suite
