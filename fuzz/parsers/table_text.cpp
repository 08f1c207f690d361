#include "protocol/table_text.hpp"
#include "parser_target.hpp"

namespace posewire::suite {
namespace {

void table_text(std::string_view text) {
  const Table table = parse_table(text);
  require(parse_table(spelling_of(table)) == table && parse_table(type_name(table)) == table,
          "a table's spellings read back");
}

const ParserTarget kTableTextTarget("table_text", table_text, [](const VectorCase& each) {
  return each.request.op() == Op("table") && each.reply.ok() ? each.reply.of<op::Table>().type_name
                                                             : "";
});

}  // namespace
}  // namespace posewire::suite
