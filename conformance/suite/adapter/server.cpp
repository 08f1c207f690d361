#include "adapter/server.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include "adapter/from_json.hpp"
#include "platform/console.hpp"

namespace posewire::suite {

void Server::feed(std::string_view input, std::string& output) {
  lines_.append(input);
  while (const std::optional<std::string_view> line = lines_.next_line()) {
    if (std::exchange(skipping_long_line_, false)) {
      output += reply_json({Status::error, std::string(kLineTooLong)}) + '\n';
    } else if (!line->empty()) {
      answer_line(*line, output);
    }
  }
  if (lines_.overlong()) {
    skipping_long_line_ = true;
    lines_ = {};
  }
}

void Server::answer_line(std::string_view line, std::string& output) {
  RequestId id;
  JsonWriter json(output);
  try {
    const JsonValue message = parser_.parse(line);
    id = read_id(message);
    if (const std::optional<Request> request = read_request(message)) {
      write_reply(json, codec_.answer(*request), id);
    } else {
      write_reply(json, Reply(Status::unsupported), id);
    }
  } catch (const InputError& error) {
    write_reply(json, Reply(Status::error, error.what()), id);
  }
  output += '\n';
}

void serve_standard_input(Codec& codec, std::FILE* output) {
  Server server(codec);
  std::string input(std::size_t{1} << 15, '\0');
  std::string replies;
  for (std::size_t size = 1; size > 0; replies.clear()) {
    size = read_standard_input(input);
    // The last request may lack its line feed.
    server.feed(size > 0 ? std::string_view(input).substr(0, size) : "\n", replies);
    if (std::fwrite(replies.data(), 1, replies.size(), output) != replies.size() ||
        std::fflush(output) != 0)
      throw InputError(std::string("cannot write a reply: ") + std::strerror(errno));
  }
}

}  // namespace posewire::suite
