// What the codec has been given, in memory that is shared with copies of this process, so that it
// outlives a crash. Nothing is kept until the journal is opened.
#pragma once

#include "protocol/message.hpp"

namespace posewire::suite {

struct SharedText {
  std::size_t size;
  std::array<char, std::size_t{1} << 23> data;

  // When it is full, it starts again.
  void add(std::string_view more);
  void set(std::string_view content) { size = 0, add(content); }
  std::string text() const { return {data.data(), size}; }
};

struct Journal {
  std::size_t runs;
  std::array<SharedText, 2> inputs;   // two batches, which take turns
  SharedText requests;                // JSON Lines, since the attempt began
  SharedText where;                   // the last of them, in words
  std::array<SharedText, 5> finding;  // from a copy, for its parent

  // The last one or two thousand, oldest first.
  std::vector<std::string> last_inputs() const;
};

inline Journal* journal = nullptr;
// Requests are noted only in an attempt to repeat a finding, since that is slow.
inline bool notes_requests = false;

void open_journal();
void note_input(std::string_view input);
void start_noting_requests();
void note_request(const Request& request);

}  // namespace posewire::suite
