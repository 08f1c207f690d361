#include "protocol/message.hpp"

#include "support/unicode.hpp"

namespace posewire::suite {

Reply reply_with(Status status, std::string why) {
  Reply reply;
  reply.status = status;
  reply.why = std::move(why);
  return reply;
}

bool same_answer(const Reply& a, const Reply& b) {
  return a.ok() && b.ok() ? a == b : a.status == b.status;
}

Table table_of(const Widths& widths) { return *Table::For(widths); }
Width width_of(int bits) { return *Width::Of(bits); }

Replicator replicator_of(const Request& request) {
  const Table table = table_of(request.widths);
  return {table, registry_of(connection_types(request))->wire_index(type_id(table)).value()};
}

Widths widths_of(const Table& table) {
  Widths widths;
  widths.reserve(kSlots);
  for (const Width width : table.widths()) widths.push_back(width.bits());
  return widths;
}

Result<Table> table_of(const TableSpelling& spelling) {
  return spelling.uniform ? Table::Uniform(*spelling.uniform) : Table::For(spelling.widths);
}

Result<Registry> registry_of(const std::vector<TypeEntry>& types) {
  std::vector<TypeId> ids;
  ids.reserve(types.size());
  for (const TypeEntry& type : types) {
    ids.push_back(type.widths ? type_id(table_of(*type.widths)) : type_id(to_utf16(type.name)));
  }
  return Registry::Of(ids);
}

std::vector<TypeEntry> connection_types(const Request& request) {
  std::vector<TypeEntry> types = {{request.widths, {}}};
  for (const std::string& name : request.names) types.push_back({std::nullopt, name});
  return types;
}

}  // namespace posewire::suite
