#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "protocol/codec.hpp"
#include "support/json_reader.hpp"
#include "support/line_buffer.hpp"

namespace posewire::suite {

// The adapter's side of the protocol, apart from where the bytes come from and go.
class Server {
 public:
  explicit Server(Codec& codec) : codec_(codec) {}

  // Appends a reply to `output` for each request that `input` completes. A malformed request gets
  // an error reply.
  void feed(std::string_view input, std::string& output);

 private:
  void answer_line(std::string_view line, std::string& output);

  Codec& codec_;
  JsonParser parser_;
  LineBuffer lines_;
  bool skipping_long_line_ = false;
};

// Answers requests from standard input until it ends.
void serve_standard_input(Codec& codec, std::FILE* output);

}  // namespace posewire::suite
