#include <fmt/format.h>

#include "motion/measure.hpp"
#include "support/escape.hpp"
#include "support/json_writer.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxEndsListed = 24;

// A row for each name, and for each table a column of "mean / worst".
std::string by_table(const Measurement& measurement, const std::vector<std::string>& names,
                     std::vector<Spread> TableCost::*spreads) {
  std::string text = fmt::format("{:<26}", "");
  for (const TableCost& cost : measurement.tables)
    text += fmt::format("{:>19}", excerpt(cost.name, 15));
  for (std::size_t row = 0; row < names.size() && row < kMaxEndsListed; ++row) {
    text += fmt::format("\n{:<26}", excerpt(names[row], 22));
    for (const TableCost& cost : measurement.tables) {
      text += fmt::format("{:>10.3f} / {:<6.2f}", (cost.*spreads)[row].mean(),
                          (cost.*spreads)[row].worst());
    }
    text.erase(text.find_last_not_of(' ') + 1);
  }
  if (names.size() > kMaxEndsListed)
    text += fmt::format("\nand {} more, in --json", names.size() - kMaxEndsListed);
  return text + '\n';
}

}  // namespace

std::string measurement_text(const Measurement& measurement) {
  std::string text =
      fmt::format("{}: {} at {:.4g} Hz{}, {} of {} sent\n\n", printable(measurement.clip),
                  counted(measurement.frames, "frame"), measurement.rate,
                  measurement.rate_is_assumed ? " (assumed: the clip has no rate)" : "",
                  measurement.slots.size(), counted(measurement.joints, "joint"));
  text += fmt::format("{:<26}{:>10}{:>11}{:>9}{:>13}{:>12}{:>13}\n", "table", "mean bits",
                      "peak bits", "kbit/s", "still bones", "mean error", "worst error");
  for (const TableCost& cost : measurement.tables) {
    text += fmt::format("{:<26}{:>10.1f}{:>11.0f}{:>9.2f}{:>11.0f} %{:>12.3f}{:>13.2f}\n",
                        excerpt(cost.name, 22), cost.bits.mean(), cost.bits.worst(),
                        measurement.kbit_per_second(cost), 100 * cost.still.mean(),
                        cost.error.mean(), cost.error.worst());
  }
  std::vector<std::string> slots;
  for (const std::string& joint : measurement.slots)
    slots.push_back(fmt::format("{:>2} {}", slots.size(), joint));
  text += "\nError by slot, in degrees (mean / worst)\n" +
          by_table(measurement, slots, &TableCost::error_by_slot);
  if (measurement.ends.empty()) return text;
  return text +
         "\nHow far the ends of the chains land from their places, in the clip's units (mean / "
         "worst)\n" +
         by_table(measurement, measurement.ends, &TableCost::miss_by_end);
}

std::string measurement_json(const Measurement& measurement) {
  std::string text;
  JsonWriter json(text);
  json.begin_object()
      .member("format", 1)
      .member("clip", measurement.clip)
      .member("frames", measurement.frames);
  json.member("rate", measurement.rate)
      .member("joints", measurement.joints)
      .key("selection")
      .array(measurement.slots)
      .key("tables")
      .begin_array();
  for (const TableCost& cost : measurement.tables) {
    json.new_line()
        .begin_object()
        .member("table", cost.name)
        .key("widths")
        .array(widths_of(cost.table));
    json.member("mean_bits", cost.bits.mean())
        .member("peak_bits", cost.bits.worst())
        .member("kbit_per_second", measurement.kbit_per_second(cost));
    json.member("still_share", cost.still.mean())
        .member("mean_error_degrees", cost.error.mean())
        .member("worst_error_degrees", cost.error.worst());
    json.key("slots").begin_array();
    for (std::size_t slot = 0; slot < measurement.slots.size(); ++slot) {
      json.begin_object()
          .member("joint", measurement.slots[slot])
          .member("mean_error_degrees", cost.error_by_slot[slot].mean());
      json.member("worst_error_degrees", cost.error_by_slot[slot].worst()).end_object();
    }
    json.end_array().key("ends").begin_array();
    for (std::size_t end = 0; end < measurement.ends.size(); ++end) {
      json.begin_object()
          .member("joint", measurement.ends[end])
          .member("mean_distance", cost.miss_by_end[end].mean());
      json.member("worst_distance", cost.miss_by_end[end].worst()).end_object();
    }
    json.end_array().end_object();
  }
  json.end_array().end_object();
  return text + '\n';
}

}  // namespace posewire::suite
