#include "mutants/variant.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {

std::vector<Quirk> Quirk::all() {
  std::vector<Quirk> quirks;
  for (Quirk quirk; quirk.index_ < kQuirkTable.size(); ++quirk.index_) quirks.push_back(quirk);
  return quirks;
}

std::optional<Quirk> Quirk::find(std::string_view name) {
  for (const Quirk quirk : all()) {
    if (quirk.info().name == name) return quirk;
  }
  return std::nullopt;
}

std::string Mistake::name() const {
  std::string text(quirk.info().name);
  if (only_at.width != kAnywhere) text += fmt::format("-at-width-{}", only_at.width);
  if (only_at.slot != kAnywhere) text += fmt::format("-at-slot-{}", only_at.slot);
  if (only_at.list_length != kAnywhere) text += fmt::format("-at-length-{}", only_at.list_length);
  return text;
}

std::string Mistake::cause() const {
  std::string text(quirk.info().cause);
  if (only_at.width != kAnywhere) text += fmt::format(", at width {} only", only_at.width);
  if (only_at.slot != kAnywhere) text += fmt::format(", in slot {} only", only_at.slot);
  if (only_at.list_length != kAnywhere)
    text += fmt::format(", only for a list of {} widths", only_at.list_length);
  return text;
}

QuirkSet::QuirkSet(Variant variant) : variant_(std::move(variant)) {
  for (const Mistake& mistake : variant_) present_.set(mistake.quirk.index());
}

bool QuirkSet::holds_at(Quirk quirk, const Place& place) const {
  const auto fits = [](int wanted, int actual) { return wanted == kAnywhere || wanted == actual; };
  return std::any_of(variant_.begin(), variant_.end(), [&](const Mistake& mistake) {
    return mistake.quirk == quirk && fits(mistake.only_at.width, place.width) &&
           fits(mistake.only_at.slot, place.slot) &&
           fits(mistake.only_at.list_length, place.list_length);
  });
}

const std::vector<Dialect>& dialects() {
  static const std::vector<Dialect> all = {
      {"mirror", "Mirror", {{"truncates"}, {"selector-top"}, {"fields-down"}}},
      {"unity-netcode",
       "Unity Netcode, quatcompress, Crazyflie and spz",
       {{"sign-magnitude"}, {"selector-top"}, {"fields-down"}}},
      {"fishnet", "FishNet", {{"twos-complement"}, {"selector-top"}, {"fields-down"}}},
      {"mirage",
       "Mirage",
       {{"twos-complement"}, {"selector-top"}, {"fields-down"}, {"selector-inverted"}}},
      {"playcanvas", "PlayCanvas", {{"selector-top"}, {"fields-down"}, {"wxyz-order"}}},
      {"godot-addon", "the Godot add-on pack", {{"selector-top"}}}};
  return all;
}

const std::vector<Mutant>& all_mutants() {
  static const std::vector<Mutant> all = [] {
    std::vector<Mutant> mutants;
    const auto add = [&](const Mistake& mistake, std::optional<Rule> rule = std::nullopt) {
      mutants.push_back({mistake.name(), rule.value_or(mistake.quirk.info().rule), {mistake}});
    };
    for (const Quirk quirk : Quirk::all()) add({quirk});

    add({"no-midpoint", {.width = 9}});
    add({"narrow-rounds", {.width = 5}});
    add({"flags-every-lane", {.width = 7}});
    add({"requantises", {.width = 8}});
    add({"no-midpoint", {.slot = 23}}, Rule("REC-4"));
    add({"encoder-zeroes-unused", {.slot = 12}});
    add({"ignores-selector-change", {.slot = 17}});
    add({"short-repeats-last", {.list_length = 23}});
    add({"suffix-as-given", {.list_length = 1}});

    for (const Dialect& dialect : dialects()) {
      mutants.push_back({"dialect-" + std::string(dialect.name), "ROT-5", dialect.variant});
    }
    // It keeps every promise in a format of its own, so it passes at `behaviour`.
    mutants.push_back(
        {"own-format", "BIT-1", {{"msb-first"}, {"selector-top"}, {"other-base-name"}, {"fnv-1"}}});
    return mutants;
  }();
  return all;
}

const Mutant& find_mutant(std::string_view name) {
  std::vector<std::string> names;
  for (const Mutant& mutant : all_mutants()) {
    if (mutant.name == lower(name)) return mutant;
    names.push_back(mutant.name);
  }
  throw InputError(
      fmt::format("there is no mutant {} (`posewire serve --list-mutants` lists them){}",
                  in_quotes(name), suggestion(name, names)));
}

}  // namespace posewire::suite
