// Whether a game's content hash depends on its table.
#pragma once

#include "live/live.hpp"

namespace posewire::suite {

// 32 or 0, if that half of the hash is the ManifestHash.
std::optional<int> shift_of(ManifestHash manifest, std::uint64_t content_hash);

// Judges NET-11, and notes in one sentence whether the handshake protects the game. `real` is the
// table that the peer is known to use.
void judge_content_hash(const GameTypes& types, std::uint64_t hash,
                        const std::optional<Table>& real, const std::string& role,
                        LiveFindings& findings);

}  // namespace posewire::suite
