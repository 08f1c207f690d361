#include "posewire/identity.hpp"

#include <algorithm>

namespace posewire {
namespace {

constexpr Word kFnvStart = 2166136261U;
constexpr Word kFnvPrime = 16777619U;

Word fnv1a(Word hash, Word unit) { return (hash ^ unit) * kFnvPrime; }  // IDN-3

}  // namespace

std::string table_suffix(const Table& table) {  // IDN-2
  std::string suffix;
  for (const Width width : table.widths()) {
    suffix += width.bits() == 10 ? 'A' : static_cast<char>('0' + width.bits());
  }
  return suffix;
}

// The full table has no suffix, so it keeps the name that the type had before there were tables.
std::string type_name(const Table& table) {
  std::string name(kBareName);                                          // IDN-1
  if (table != Table::Full()) name += '[' + table_suffix(table) + ']';  // IDN-10, IDN-11
  return name;
}

// The engine is written in C#, so it hashes whole UTF-16 units, and not the bytes of UTF-8.
TypeId type_id(std::u16string_view name) {
  Word hash = kFnvStart;
  for (const char16_t unit : name) hash = fnv1a(hash, unit);  // IDN-4
  return hash == 0 ? 1 : hash;                                // IDN-5
}

TypeId type_id(const Table& table) {
  const std::string ascii = type_name(table);
  return type_id(std::u16string(ascii.begin(), ascii.end()));
}

// Sorting makes a type's wire index the same on both ends, in whatever order they register.
Result<Registry> Registry::Of(std::span<const TypeId> types) {
  Registry registry;
  std::vector<TypeId>& ids = registry.type_ids_;
  ids.assign(types.begin(), types.end());
  std::sort(ids.begin(), ids.end());  // IDN-6, IDN-12
  const auto repeated = std::adjacent_find(ids.begin(), ids.end());
  if (repeated != ids.end()) {
    return Error{"IDN-7", "types", 0, "two types have the id " + std::to_string(*repeated)};
  }
  return registry;
}

std::optional<Word> Registry::wire_index(TypeId type) const {
  const auto found = std::find(type_ids_.begin(), type_ids_.end(), type);
  if (found == type_ids_.end()) return std::nullopt;
  return static_cast<Word>(found - type_ids_.begin());  // IDN-6
}

ManifestHash Registry::manifest_hash() const {
  Word hash = kFnvStart;
  for (const TypeId id : type_ids_) {  // IDN-8
    for (const int shift : {0, 8, 16, 24}) hash = fnv1a(hash, (id >> shift) & 0xFF);
  }
  return hash;  // IDN-9: 0 stays 0
}

bool may_connect(ManifestHash ours, ManifestHash theirs) { return ours == theirs; }  // IDN-13

}  // namespace posewire
