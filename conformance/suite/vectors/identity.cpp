#include <fmt/format.h>

#include <algorithm>

#include "cases/samples.hpp"
#include "vectors/found_inputs.hpp"
#include "vectors/shapes.hpp"

namespace posewire::suite {
namespace {

TypeEntry named(std::string_view name) { return {std::nullopt, std::string(name)}; }
TypeEntry pose(Widths widths) { return {std::move(widths), {}}; }
TypeEntry pose(std::string_view suffix) { return pose(widths_from_suffix(suffix)); }

void add_names(VectorSet& set) {
  const auto add = [&](std::string_view id, Rule rule, const char* about, std::string_view name) {
    set.add(fmt::format("identity/name/{}", id), {rule}, about, op::TypeId{std::string(name)});
  };
  add("empty", "IDN-3", "the hash's starting value", "");
  add("a", "IDN-3", "one round, which survives a multiply in binary64", "a");
  add("b", "IDN-3", "one round, which does not survive a multiply in binary64", "b");
  add("bare", "IDN-3", "the name of Full", kBareName);
  add("other-type", "IDN-3", "another type's suffix is only text",
      "Vixen.Net.Motion.NetworkTransform[XZR]");
  add("spaces", "IDN-3", "nothing is trimmed", " Game.Health\t");
  add("lower-case", "IDN-3", "letter case counts", "vixen.net.animation.networkbones");
  add("escapes", "IDN-3", "characters that JSON escapes", "a\"b\\c/d\n\x7F");
  add("nul", "IDN-3", "U+0000 does not end a name", std::string_view("a\0b", 3));
  add("long", "IDN-3", "more than 1,024 units", std::string(1100, 'x') + "y");
  add("latin-1", "IDN-4", "one unit, but two UTF-8 bytes", "Caf\u00E9");
  add("u-0080", "IDN-4", "the first unit outside ASCII", "\xC2\x80");
  add("u-0100", "IDN-4", "a unit whose low byte is 0", "\u0100");
  add("combining", "IDN-4", "names are not normalised", "Cafe\u0301");
  add("cjk", "IDN-4", "three UTF-8 bytes each; one unit has its top bit set",
      "\u59FF\u52E2.\u9AA8");
  add("around-surrogates", "IDN-4", "the units on both sides of the surrogates",
      "\uD7FF\uE000\uFFFD");
  add("u-ffff", "IDN-4", "the last code point that is one unit", "\xEF\xBF\xBF");
  add("byte-order-mark", "IDN-4", "U+FEFF is part of the name", "\uFEFFGame");
  add("emoji", "IDN-4", "one character, but two units", "Game.\U0001F9B4");
  add("planes", "IDN-4", "characters from the first and the last plane above the BMP",
      "\U00010000\U0010FFFD");
  add("hash-zero", "IDN-5", "hashes to 0, so its id is 1", found::name_with_hash_zero());
}

void add_registries(VectorSet& set) {
  const auto add = [&](const std::string& id, std::vector<Rule> rules, const char* about,
                       std::vector<TypeEntry> types) {
    set.add("identity/registry/" + id, std::move(rules), about, op::Manifest{std::move(types)});
  };
  const TypeEntry full = pose(Widths());
  add("empty", {"IDN-9"}, "the hash's starting value", {});
  add("hash-zero", {"IDN-9"}, "a ManifestHash of 0 stays 0",
      {named(found::name_with_manifest_zero())});
  add("id-zero", {"IDN-6", "IDN-8"}, "a name that hashes to 0 is registered as 1",
      {full, named(found::name_with_hash_zero())});
  add("unicode", {"IDN-6", "IDN-8"}, "names outside ASCII",
      {named("Caf\u00E9"), full, named("Game.\U0001F9B4")});
  add("close-ids", {"IDN-6"}, "ids only 27 apart, which a binary32 cannot tell",
      {named("Game.T26500"), named("Game.T32818")});
  add("two-tables", {"IDN-6", "IDN-8"}, "two pose replicators", {pose(tiered_widths()), full});

  // Their ids lie on both sides of 2^31, and in another order than their names.
  const std::array<TypeEntry, 3> three = {named("a"), named("Game.Health"), pose(Widths{6, 6})};
  std::array<int, 3> order = {0, 1, 2};
  do {
    add(fmt::format("order/{}{}{}", order[0], order[1], order[2]), {"IDN-6", "IDN-8"},
        "one registry, in each order of registration",
        {three[order[0]], three[order[1]], three[order[2]]});
  } while (std::next_permutation(order.begin(), order.end()));
  std::vector<TypeEntry> many = {full};
  for (int i = 0; i < 300; ++i) many.push_back(named(fmt::format("Game.Type{}", i)));
  add("many", {"IDN-6", "IDN-8"}, "more types than a byte can count", many);

  const auto [twin, other_twin] = found::colliding_names();
  const auto refused = [&](const std::string& id, const char* about, const TypeEntry& first,
                           const TypeEntry& second) {
    add("duplicate/" + id, {"IDN-7"}, about, {first, second});
    add("duplicate/" + id + "-apart", {"IDN-7"}, about,
        {second, named("a"), named("Game.Health"), first});
    add("duplicate/" + id + "-once", {"IDN-7"}, "with one of the two left out, it is valid",
        {named("a"), named("Game.Health"), second});
  };
  refused("name", "the same name twice", named("Game.Door"), named("Game.Door"));
  refused("spelling", "one table, spelt in two ways", pose(Widths{6}), pose(Widths{6, 10}));
  refused("table-and-name", "a table, and a type with its name", full, named(kBareName));
  refused("colliding-names", "two names with one id", named(twin), named(other_twin));
  refused("colliding-tables", "two tables with one id", pose("AAAAAAAA9877666664444444"),
          pose("AAAAAAAAAA99988888887777"));
  refused("with-full", "a table with the id of Full", full, pose("7459A6959495A95A66595549"));
  refused("zero-and-one", "hashes of 0 and 1 both give the id 1", pose("9A6976786845555674744864"),
          pose("767AA965867665A5A5967875"));
}

}  // namespace

void add_identity_vectors(VectorSet& set) {
  add_names(set);
  add_registries(set);
  for (const ShapedTable& table : shaped_tables()) {
    set.add("identity/" + table.name, {"IDN-8"}, table.about, op::Manifest{{pose(table.widths)}},
            table.cell);
  }
}

}  // namespace posewire::suite
