// A `receive` or `mixed_receive` request taken apart, so that it can be read and edited. The first
// is just the second with one type whose lanes are known.
#pragma once

#include <optional>

#include "protocol/message.hpp"

namespace posewire::suite {

struct ReceiverScript {
  struct Step {
    // Nothing if it does not parse. An entry's wire_index is here its type's place in `types`.
    std::optional<MixedSnapshot> snapshot;
    Bytes as_spelt;
    Bytes shortest;  // while the snapshot still gives these bytes, it is sent as it was spelt
  };

  std::optional<Widths> poses_alone;  // set for `receive`, whose poses are the first type
  std::vector<MixedType> types;
  std::vector<Step> steps;
  std::optional<bool> feed_on;

  // Nothing for any other operation.
  static std::optional<ReceiverScript> of(const Request& request);
  Request request() const;

  // Those that parse.
  std::vector<MixedSnapshot*> snapshots();
  // With their entries. The poses of `receive` must stay.
  void drop_types(std::size_t first, std::size_t count);
  // Turns the deltas of all steps but the last into whole records, so that none needs another.
  void make_earlier_records_whole();
};

}  // namespace posewire::suite
