#include "inspect/pasted_hex.hpp"
#include "inspect/explain.hpp"
#include "parser_target.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

void pasted_hex(std::string_view text) {
  const Bytes bytes = parse_pasted_hex(text);
  require(parse_pasted_hex(to_hex(bytes)) == bytes, "hex reads back");
  const Table table = *Table::Uniform(Table::MinBits);
  BitReader reader(bytes);
  const bool parses = static_cast<bool>(read_snapshot(reader, {table, 0}));
  require(explain_packet({table, bytes, std::nullopt, true, 0}).parsed == parses,
          "explain accepts what the reference does");
  require_plain(explain_packet({table, bytes, bytes, false, std::nullopt}).text);
}

const ParserTarget kPastedHexTarget("pasted_hex", pasted_hex, [](const VectorCase& each) {
  const auto* script = each.request.as<op::Receive>();
  return script == nullptr || script->snapshots.empty() ? "" : to_hex(script->snapshots[0]);
});

}  // namespace
}  // namespace posewire::suite
