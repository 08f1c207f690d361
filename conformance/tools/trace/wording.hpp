// A trace in sentences and tables, which the terminal and the page both show.
#pragma once

#include <string>
#include <vector>

#include "trace/traced.hpp"

namespace posewire::suite {

struct Remark {
  enum class Tone { failure, warning, note };
  Tone tone;
  std::string text;
};

struct Figure {
  std::string title;
  std::vector<std::vector<std::string>> rows;  // the first holds the headings
};

// A hash that disagrees, and then what the capture lacks.
std::vector<Remark> opening_remarks(const Traced& traced);
// Lines, if a receiver was checked.
std::vector<std::string> receiver_account(const Traced& traced);
std::string unread_text(const UnreadPackets& unread);  // "3 packets of IPsec"

std::string heading_of(const TracedConnection& connection);
// Pairs of a label and its facts.
std::vector<std::pair<std::string, std::string>> overview_of(const TracedConnection& connection);
// Lists are cut to `limit` items.
std::vector<Remark> remarks_on(const TracedConnection& connection, const GameTypes& types,
                               std::size_t limit);
Figure types_figure(const TracedConnection& connection, const GameTypes& types);
Figure entities_figure(const TracedConnection& connection, const GameTypes& types,
                       std::size_t limit);
Figure jumps_figure(const TracedConnection& connection, const GameTypes& types, std::size_t limit);
// The slots of a type of poses, dearest first.
Figure bones_figure(const TracedConnection& connection, const GameTypes& types, Word wire_index,
                    std::size_t limit);

// Without the engine's namespace.
std::string short_name(const GameType& type);

}  // namespace posewire::suite
