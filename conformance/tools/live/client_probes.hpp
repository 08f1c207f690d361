// The receiver's rules, as far as a client's acknowledgements show them.
#pragma once

#include "live/snapshot_feed.hpp"

namespace posewire::suite {

// Returns the table that the client reads poses with, if that was found. With a reason in
// `why_not`, it sends nothing, and lists every probe as not judged.
std::optional<Table> probe_receiver(SnapshotFeed& feed, const GameTypes& types,
                                    std::uint64_t content_hash, const std::string& why_not,
                                    LiveFindings& findings);

}  // namespace posewire::suite
