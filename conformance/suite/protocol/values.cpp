#include "protocol/values.hpp"

#include <algorithm>

#include "protocol/identity_operations.hpp"
#include "protocol/snapshot_operations.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {

Table table_of(const Widths& widths) { return *Table::For(widths); }
Width width_of(int bits) { return *Width::Of(bits); }

Replicator replicator_of(const Widths& widths, const std::vector<std::string>& names) {
  const Table table = table_of(widths);
  return {table, registry_of(connection_types(widths, names))->wire_index(type_id(table)).value()};
}

Record record_of(const Values& values) {
  Record record{};
  std::copy(values.begin(), values.end(), record.begin());
  return record;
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

op::MixedReceive as_mixed(const op::Receive& request) {
  const Table table = table_of(request.widths);
  op::MixedReceive mixed{
      {{type_name(table), pose_lanes(table)}}, request.snapshots, request.feed_on};
  for (const std::string& name : request.names) mixed.types.push_back({name, {}});
  return mixed;
}

std::vector<Word> wire_indices(const std::vector<MixedType>& types) {
  std::vector<TypeId> ids;
  ids.reserve(types.size());
  for (const MixedType& type : types) ids.push_back(type_id(to_utf16(type.name)));
  std::vector<TypeId> sorted = ids;
  std::sort(sorted.begin(), sorted.end());  // IDN-6
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  for (TypeId& id : ids)
    id = static_cast<Word>(std::lower_bound(sorted.begin(), sorted.end(), id) - sorted.begin());
  return ids;
}

TypeLanes lanes_by_index(const std::vector<MixedType>& types) {
  const std::vector<Word> indices = wire_indices(types);
  TypeLanes lanes(types.empty() ? 0 : *std::max_element(indices.begin(), indices.end()) + 1);
  for (std::size_t i = 0; i < types.size(); ++i) lanes[indices[i]] = types[i].lanes;
  return lanes;
}

std::vector<HeldRecord> MixedStep::sorted() const {
  std::vector<HeldRecord> all = records;
  std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.key() < b.key(); });
  return all;
}

}  // namespace posewire::suite
