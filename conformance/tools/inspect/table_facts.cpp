#include "inspect/table_facts.hpp"

#include <fmt/format.h>

#include <set>

#include "judges/describe.hpp"
#include "judges/geometry.hpp"
#include "protocol/table_text.hpp"
#include "support/error.hpp"
#include "support/json_writer.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

struct Facts {
  Table table;
  int bits = 0;
  double share_of_full = 0;
  double kbit_per_second = 0;
  std::vector<int> delta_bits;  // by how many slots move, the first ones first
  std::set<int> widths;
  ManifestHash manifest = 0;
  Word wire_index = 0;
};

Facts facts_of(const Table& table, const TableQuestion& question) {
  const Result<Registry> registry =
      registry_of(connection_types(widths_of(table), question.other_types));
  if (!registry) {
    throw InputError(
        fmt::format("--with: a registry of these types and table {} would be refused (IDN-7): {}",
                    spelling_of(table), registry.error().reason));
  }
  const int bits = record_bits(table);
  Facts facts{table,
              bits,
              static_cast<double>(bits) / record_bits(Table::Full()),
              bits * question.rate / 1000,
              {kLanes},
              {},
              registry->manifest_hash(),
              registry->wire_index(type_id(table)).value()};
  for (const Width width : table.widths()) {
    facts.delta_bits.push_back(facts.delta_bits.back() + width.lane_bits());
    facts.widths.insert(width.bits());
  }
  return facts;
}

enum class Handshake { accepts, refuses, collision };

Handshake handshake_of(const Facts& a, const Facts& b) {
  if (!may_connect(a.manifest, b.manifest)) return Handshake::refuses;
  return a.table == b.table ? Handshake::accepts : Handshake::collision;
}

std::string text_of(const Facts& facts, const TableQuestion& question) {
  std::string text;
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<14}{}\n", label, value);
  };
  std::string widths = "  ";
  std::string lanes = fmt::format("{:>2}", kCountBits);
  for (const Width width : facts.table.widths()) {
    widths += fmt::format("{:>3}", width.bits());
    lanes += fmt::format("{:>3}", width.lane_bits());
  }
  std::vector<std::string> deltas;
  for (const int moving : {0, 1, 4, 8, 16, 24})
    deltas.push_back(fmt::format("{}: {}", moving, facts.delta_bits[moving]));
  std::vector<std::string> bounds;
  for (const int width : facts.widths)
    bounds.push_back(
        fmt::format("{} degrees at width {}", error_bound_degrees(width_of(width)), width));

  row("table", spelling_of(facts.table));
  row("widths", widths);
  row("lanes", lanes);
  row("record", fmt::format("{} bits, {:.0f} % of Full, {:.1f} kbit/s at {:g} Hz", facts.bits,
                            100 * facts.share_of_full, facts.kbit_per_second, question.rate));
  row("delta", fmt::format("{} bits when still, {} with all bones moving", facts.delta_bits.front(),
                           facts.delta_bits.back()));
  row("", "bits when the first N move: " + join(deltas, ", "));
  row("error bound", join(bounds, ", "));
  row("type name", type_name(facts.table));
  row("TypeId", hex_word(type_id(facts.table)));
  row("ManifestHash", hex_word(facts.manifest) +
                          (question.other_types.empty()
                               ? ", alone in the registry"
                               : fmt::format(", with {}; wire index {}",
                                             counted(question.other_types.size(), "other type"),
                                             facts.wire_index)));
  return text;
}

void put(JsonWriter& json, const Facts& facts) {
  json.new_line()
      .begin_object()
      .member("table", spelling_of(facts.table))
      .key("widths")
      .array(widths_of(facts.table));
  json.key("lanes")
      .array(facts.table.lane_bits())
      .member("bits", facts.bits)
      .member("share_of_full", facts.share_of_full);
  json.member("kbit_per_second", facts.kbit_per_second)
      .key("delta_bits")
      .array(facts.delta_bits)
      .key("error_bound_degrees")
      .begin_object();
  for (const int width : facts.widths)
    json.member(std::to_string(width), error_bound_degrees(width_of(width)));
  json.end_object()
      .member("type_name", type_name(facts.table))
      .member("type_id", type_id(facts.table));
  json.member("manifest_hash", facts.manifest).member("wire_index", facts.wire_index).end_object();
}

}  // namespace

std::string table_facts_text(const TableQuestion& question, bool colour) {
  const Facts first = facts_of(question.tables.front(), question);
  if (question.tables.size() == 1) return text_of(first, question);
  const Facts second = facts_of(question.tables.back(), question);
  const std::string text = text_of(first, question) + '\n' + text_of(second, question) + '\n';
  switch (handshake_of(first, second)) {
    case Handshake::accepts:
      return text + "These are the same table, so the handshake accepts the connection.\n";
    case Handshake::refuses:
      return text + "The ManifestHashes differ, so the handshake refuses the connection.\n";
    case Handshake::collision:
      break;
  }
  return text + fmt::format(
                    "{}WARNING: COLLISION.{} These tables differ, but their ManifestHashes are "
                    "equal. The handshake would\n"
                    "let them connect, and every pose would be decoded wrongly. Change a width in "
                    "one of them.\n",
                    colour ? "\x1b[1;31m" : "", colour ? "\x1b[0m" : "");
}

std::string table_facts_json(const TableQuestion& question) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().member("format", 1).member("rate", question.rate).key("tables").begin_array();
  for (const Table& table : question.tables) put(json, facts_of(table, question));
  json.end_array();
  if (question.tables.size() == 2) {
    constexpr std::array<std::string_view, 3> kNames = {"accepts", "refuses", "collision"};
    const Handshake handshake = handshake_of(facts_of(question.tables[0], question),
                                             facts_of(question.tables[1], question));
    json.new_line().member("handshake", kNames[static_cast<std::size_t>(handshake)]);
  }
  json.end_object();
  return text + '\n';
}

}  // namespace posewire::suite
