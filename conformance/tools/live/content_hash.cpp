#include "live/content_hash.hpp"

#include <fmt/format.h>

#include "protocol/table_text.hpp"

namespace posewire::suite {
namespace {

// Some table has any hash at all, so only likely ones are tried.
std::optional<Table> table_behind(const GameTypes& types, std::uint64_t hash,
                                  const std::optional<Table>& real) {
  const Table listed = types.by_index[types.poses().value()].table.value();
  std::vector<Table> tables = {listed, real.value_or(listed)};
  for (const std::vector<Table>& more : {standard_tables(), tables_one_slot_from(listed)})
    tables.insert(tables.end(), more.begin(), more.end());
  for (const Table& table : tables) {
    const std::optional<Registry> registry = registry_with(types, table);
    if (registry && shift_of(registry->manifest_hash(), hash)) return table;
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> shift_of(ManifestHash manifest, std::uint64_t content_hash) {
  if (content_hash >> 32 == manifest) return 32;
  return static_cast<Word>(content_hash) == manifest ? std::optional(0) : std::nullopt;
}

void judge_content_hash(const GameTypes& types, std::uint64_t hash,
                        const std::optional<Table>& real, const std::string& role,
                        LiveFindings& findings) {
  const std::string id = role + "/content-hash";
  const std::string its = fmt::format("its content hash, {:016x},", hash);
  const std::optional<Table> hashed = hash == 0 ? std::nullopt : table_behind(types, hash, real);
  const std::string does_not = "The handshake does not protect this game: ";
  std::string sentence;
  if (hash == 0) {
    findings.fail(
        id, "NET-11",
        {"the content hash is 0, which is the engine's default",
         {fmt::format("put the ManifestHash, {:08x}, in its high half", types.manifest_hash)}});
    sentence = does_not + its + " is the same whatever the table.";
  } else if (!hashed) {
    findings.skip(id, "NET-11", "the content hash cannot be derived from the registry");
    sentence = fmt::format(
        "Whether the handshake protects this game cannot be told: {} holds neither the registry's "
        "ManifestHash, {:08x}, nor that of a likely table.",
        its, types.manifest_hash);
  } else {
    const std::string table = spelling_of(*hashed);
    findings.judge(id, "NET-11",
                   shift_of(types.manifest_hash, hash)
                       ? ""
                       : its + " is that of a registry with the table " + table);
    sentence =
        real.value_or(*hashed) != *hashed
            ? fmt::format("{}{} is that of the table {}, but it reads poses with another.",
                          does_not, its, table)
            : fmt::format(
                  "The handshake protects this game: {} holds the ManifestHash of the table {}{}.",
                  its, table, real ? ", which it uses" : ", if that is the one that it uses");
  }
  if (findings.admits_other_hashes) {
    sentence = does_not + "its server admits a client with another hash.";
  } else if (findings.broke("NET-10")) {
    sentence = does_not + "its server sends snapshots to a client whose hash it has not accepted.";
  } else if (findings.broke("SND-1") && hashed) {
    sentence =
        "Whether the handshake protects this game cannot be told: its snapshots are not what this "
        "registry gives.";
  }
  findings.notes.push_back(sentence);
}

}  // namespace posewire::suite
