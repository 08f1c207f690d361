// spec/identity.md
//
// Peers with different tables would misread each other without any error. So the table is spelt
// into the type's name, the name is hashed to an id, and all the ids are hashed to one word that
// the handshake compares.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "posewire/bits.hpp"
#include "posewire/table.hpp"

namespace posewire {

using TypeId = Word;
using ManifestHash = Word;

inline constexpr std::string_view kBareName = "Vixen.Net.Animation.NetworkBones";

// One character for each slot, without the brackets.
std::string table_suffix(const Table& table);
std::string type_name(const Table& table);

TypeId type_id(std::u16string_view name);
TypeId type_id(const Table& table);

class Registry {
 public:
  // `types` may be in any order.
  static Result<Registry> Of(std::span<const TypeId> types);

  const std::vector<TypeId>& type_ids() const { return type_ids_; }  // in wire order
  std::optional<Word> wire_index(TypeId type) const;
  ManifestHash manifest_hash() const;

 private:
  std::vector<TypeId> type_ids_;
};

// The handshake's decision.
bool may_connect(ManifestHash ours, ManifestHash theirs);

}  // namespace posewire
