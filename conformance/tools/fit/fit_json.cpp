#include "fit/fit.hpp"
#include "motion/motion_report.hpp"
#include "posewire/identity.hpp"
#include "protocol/table_text.hpp"

namespace posewire::suite {
namespace {

void put_tried(JsonWriter& json, const TriedTable& tried) {
  json.member("table", table_suffix(tried.table)).member("mean_bits", tried.mean_bits);
  json.member("worst_distance", tried.furthest.distance);
  json.member("worst_joint", tried.furthest.landmark);
}

void put_compared(JsonWriter& json, std::string_view key, const TriedTable* tried) {
  json.new_line().key(key);
  if (tried == nullptr) {
    json.raw("null");
    return;
  }
  put_tried(json.begin_object(), *tried);
  json.end_object();
}

void put_best(JsonWriter& json, const FitAnswer& answer, const TriedTable& best) {
  put_tried(json, best);
  json.member("optimal", answer.is_finished).member("least_mean_bits", answer.least_mean_bits);
  json.member("kbit_per_second", best.mean_bits * answer.motion.rate() / 1000);
  json.key("widths").begin_array();
  for (const Width width : best.table.widths()) json.value(width.bits());
  json.end_array()
      .member("type_name", type_name(best.table))
      .member("type_id", type_id(best.table));
  if (const std::optional<Table> other = colliding_standard_table(best.table))
    json.member("collides_with", spelling_of(*other));
}

}  // namespace

std::string fit_json(const FitAnswer& answer) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().member("format", 1);
  if (answer.best) {
    put_best(json, answer, *answer.best);
  } else {
    for (const std::string_view key : {"table", "mean_bits", "worst_distance"})
      json.key(key).raw("null");
    json.member("optimal", false).member("impossible", answer.is_finished);
  }
  put_compared(json, "full", &answer.full());
  put_compared(json, "best_uniform", answer.best_uniform());
  json.new_line().member("within", answer.budget.distance).key("within_by_joint").begin_object();
  for (const auto& [joint, distance] : answer.budget.by_joint)
    json.member(answer.drawing.landmarks[joint].name, distance);
  put_motion(json.end_object().new_line(), answer.motion);
  json.end_object();
  return text + '\n';
}

}  // namespace posewire::suite
