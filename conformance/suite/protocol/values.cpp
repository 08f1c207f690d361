#include "protocol/values.hpp"

#include "support/unicode.hpp"

namespace posewire::suite {

Table table_of(const Widths& widths) { return *Table::For(widths); }
Width width_of(int bits) { return *Width::Of(bits); }

Replicator replicator_of(const Widths& widths, const std::vector<std::string>& names) {
  const Table table = table_of(widths);
  return {table, registry_of(connection_types(widths, names))->wire_index(type_id(table)).value()};
}

Widths widths_of(const Table& table) {
  Widths widths;
  widths.reserve(kSlots);
  for (const Width width : table.widths()) widths.push_back(width.bits());
  return widths;
}

Result<Registry> registry_of(const std::vector<TypeEntry>& types) {
  std::vector<TypeId> ids;
  ids.reserve(types.size());
  for (const TypeEntry& type : types) {
    ids.push_back(type.widths ? type_id(table_of(*type.widths)) : type_id(to_utf16(type.name)));
  }
  return Registry::Of(ids);
}

std::vector<TypeEntry> connection_types(const Widths& widths,
                                        const std::vector<std::string>& names) {
  std::vector<TypeEntry> types = {{widths, {}}};
  for (const std::string& name : names) types.push_back({std::nullopt, name});
  return types;
}

}  // namespace posewire::suite
