#include <algorithm>

#include "fit/fit.hpp"
#include "motion/motion_report.hpp"
#include "posewire/identity.hpp"
#include "protocol/table_text.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

void put_compared(JsonWriter& json, std::string_view key, const std::optional<TriedTable>& tried) {
  json.new_line().key(key);
  if (!tried) {
    json.raw("null");
    return;
  }
  json.begin_object().member("table", table_suffix(tried->table));
  json.member("mean_bits", tried->mean_bits).member("worst_distance", tried->distance);
  json.member("worst_joint", tried->joint).end_object();
}

void put_worst(JsonWriter& json, const CharacterAnswer& character) {
  const SkinMiss worst = furthest_of(character.misses);
  json.member("worst_distance", worst.distance);
  json.member("worst_joint", character.motion.names[worst.joint]);
}

void put_table(JsonWriter& json, const FitAnswer& answer, const Table& table) {
  json.member("table", table_suffix(table)).member("mean_bits", answer.mean_bits);
  const auto share_of = [](const CharacterAnswer& each) {
    return each.budget.share(each.budget.tightest(each.misses));
  };
  put_worst(json, *std::max_element(
                      answer.characters.begin(), answer.characters.end(),
                      [&](const auto& a, const auto& b) { return share_of(a) < share_of(b); }));
  json.member("optimal", answer.is_proved).member("least_mean_bits", answer.least_mean_bits);
  json.member("kbit_per_second", answer.kbit_per_second()).key("widths").begin_array();
  for (const Width width : table.widths()) json.value(width.bits());
  json.end_array().member("type_name", type_name(table)).member("type_id", type_id(table));
  if (const std::optional<Table> other = colliding_standard_table(table))
    json.member("collides_with", spelling_of(*other));
}

void put_character(JsonWriter& json, const FitAnswer& answer, const CharacterAnswer& character) {
  json.new_line().begin_object().key("files").array(character.files);
  json.member("mean_bits", character.mean_bits);
  json.member("kbit_per_second", character.mean_bits * character.motion.rate() / 1000);
  if (const std::optional<double> alone = character.mean_bits_alone)
    json.member("mean_bits_alone", *alone).member("sharing_bits", character.mean_bits - *alone);
  put_worst(json, character);
  json.member("skin_distance", character.on_frames.distance);
  if (character.between_frames)
    json.member("distance_between_frames", character.between_frames->distance);
  json.key("missed").begin_array();
  for (const MissedJoint& joint : character.missed)
    json.begin_object().member("joint", joint.name).member("distance", joint.distance).end_object();
  json.end_array();
  if (answer.table) json.member("measure_command", shell_command(character.measure_command));
  put_budget(json, character.motion, character.budget);
  put_motion(json, character.motion);
  json.end_object();
}

}  // namespace

std::string fit_json(const FitAnswer& answer) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().member("format", 1);
  if (answer.table) {
    put_table(json, answer, *answer.table);
  } else {
    for (const std::string_view key : {"table", "mean_bits", "worst_distance"})
      json.key(key).raw("null");
    json.member("optimal", false).member("impossible", answer.is_proved);
  }
  json.member("stopped", answer.was_stopped);
  put_compared(json, "full", answer.full());
  put_compared(json, "best_uniform", answer.best_uniform);
  if (answer.characters.size() == 1) {
    put_budget(json.new_line(), answer.characters[0].motion, answer.characters[0].budget);
    put_motion(json, answer.characters[0].motion);
  }
  json.new_line().key("characters").begin_array();
  for (const CharacterAnswer& character : answer.characters) put_character(json, answer, character);
  json.end_array().end_object();
  return text + '\n';
}

}  // namespace posewire::suite
