#include "motion/measurement.hpp"
#include "motion/motion_report.hpp"

namespace posewire::suite {
namespace {

void put_lists(JsonWriter& json, const Measurement& measurement, const TableCost& cost) {
  const std::vector<std::string>& slots = measurement.motion.slots;
  json.key("slots").begin_array();
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    json.begin_object().member("joint", slots[slot]);
    json.member("mean_error_degrees", cost.error_by_slot[slot].mean());
    json.member("worst_error_degrees", cost.error_by_slot[slot].worst());
    json.member("flicker_bits", cost.flicker_bits_by_slot[slot]).end_object();
  }
  json.end_array().key("ends").begin_array();
  for (std::size_t end = 0; end < measurement.ends.size(); ++end) {
    json.begin_object().member("joint", measurement.ends[end]);
    json.member("mean_distance", cost.miss_by_end[end].mean());
    json.member("worst_distance", cost.miss_by_end[end].worst()).end_object();
  }
  json.end_array().key("clips").begin_array();
  for (const ClipCost& clip : cost.by_clip) {
    json.begin_object().member("mean_bits", clip.bits.mean());
    json.member("worst_error_degrees", clip.worst_degrees);
    if (measurement.has_distances) json.member("worst_distance", clip.worst_distance);
    json.end_object();
  }
  json.end_array();
}

void put_table_cost(JsonWriter& json, const Measurement& measurement, const TableCost& cost) {
  json.new_line().begin_object().member("table", cost.name).key("widths").begin_array();
  for (const Width width : cost.table.widths()) json.value(width.bits());
  json.end_array().member("mean_bits", cost.bits.mean()).member("peak_bits", cost.bits.worst());
  json.member("kbit_per_second", measurement.kbit_per_second(cost));
  if (measurement.link) {
    json.member("mean_bits_without_link", cost.payload_bits.mean());
    json.member("undelivered_share", cost.stale.mean());
  }
  json.member("still_share", cost.still.mean()).member("mean_error_degrees", cost.error.mean());
  json.member("worst_error_degrees", cost.error.worst());
  if (measurement.has_distances) {
    json.member("worst_distance", cost.miss.distance).member("worst_joint", cost.miss.joint);
    json.member("worst_distance_at_rest", cost.miss_with_others_at_rest.distance);
    json.member("worst_joint_at_rest", cost.miss_with_others_at_rest.joint);
  }
  if (measurement.has_skin) {
    const SkinMiss furthest = furthest_of(cost.skin);
    json.member("skin_distance", furthest.distance);
    json.member("skin_joint", measurement.motion.names[furthest.joint]);
  }
  if (measurement.budget) json.member("holds", !measurement.breaks_budget(cost));
  put_lists(json, measurement, cost);
  json.end_object();
}

}  // namespace

std::string measurement_json(const Measurement& measurement) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().member("format", 1);
  put_motion(json, measurement.motion);
  if (const std::optional<LinkQuality>& link = measurement.link)
    json.member("latency_ms", link->latency_ms).member("loss_percent", link->loss_percent);
  if (measurement.budget) put_budget(json, measurement.motion, *measurement.budget);
  json.key("tables").begin_array();
  for (const TableCost& cost : measurement.tables) put_table_cost(json, measurement, cost);
  json.end_array().end_object();
  return text + '\n';
}

}  // namespace posewire::suite
