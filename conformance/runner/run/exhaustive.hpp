// Every input of narrow, widen, unpack and the pack sweep, and every table whose widths never rise.
#pragma once

#include "run/check.hpp"

namespace posewire::suite {

// Throws InputError if the level or the adapter rules it out.
void require_exhaustive_applies(const Subject& subject, const Scope& scope);
void run_exhaustive(const CheckOptions& options, Scorer& scorer);

// Their ids and parts.
std::vector<std::pair<std::string, Part>> exhaustive_cases();
// The smallest shard that has this case in it; nothing for a case of the default check.
std::optional<Shard> shard_holding(std::string_view case_id);

// The 593,775 tables come in this many batches.
inline constexpr std::size_t kTableBatches = 145;
std::vector<Widths> non_rising_tables(std::size_t batch);

}  // namespace posewire::suite
