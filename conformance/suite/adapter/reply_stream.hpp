#pragma once

#include <memory>
#include <optional>
#include <string>

#include "protocol/message.hpp"
#include "support/digest.hpp"
#include "support/json_reader.hpp"
#include "support/line_buffer.hpp"

namespace posewire::suite {

// Turns an adapter's output into replies, in bounded memory.
class ReplyStream {
 public:
  void append(std::string_view output) { lines_.append(output); }

  // The reply to `request`, once all of it has arrived. Throws InputError if the output is
  // something else, after which the stream is of no more use.
  std::optional<Reply> next(const Request& request, std::int64_t id);

  // Output that is no part of any reply so far.
  std::string_view leftover() const { return trim(lines_.pending()); }

 private:
  Reply read_line(std::string_view line, const Request& request, std::int64_t id);
  std::optional<Reply> read_raw();

  LineBuffer lines_;
  JsonParser parser_;
  std::unique_ptr<Xxh3> raw_hash_;  // set while the bytes of a `raw` reply arrive
  std::uint64_t raw_left_ = 0;
};

}  // namespace posewire::suite
