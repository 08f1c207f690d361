#include "adapter/reply_stream.hpp"

#include <fmt/format.h>

#include "adapter/from_json.hpp"
#include "protocol/sweep.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

std::optional<Reply> ReplyStream::next(const Request& request, std::int64_t id) {
  if (raw_hash_) return read_raw();
  while (const std::optional<std::string_view> line = lines_.next_line()) {
    if (line->empty()) continue;
    Reply reply = read_line(*line, request, id);
    const auto* sweep = request.as<op::Sweep>();
    if (sweep == nullptr || !reply.ok()) return reply;
    const std::optional<std::uint64_t> announced = reply.of<op::Sweep>().raw;
    if (!announced) return reply;
    raw_left_ = output_bytes(*sweep);
    if (announced != raw_left_) {
      throw InputError(fmt::format("the adapter announced {} raw bytes, but this sweep has {}",
                                   *announced, raw_left_));
    }
    raw_hash_ = std::make_unique<Xxh3>();
    return read_raw();
  }
  if (lines_.overlong()) {
    throw InputError(
        fmt::format("{}; does the adapter end each reply with a line feed? It starts {}",
                    kLineTooLong, in_quotes(lines_.pending())));
  }
  return std::nullopt;
}

Reply ReplyStream::read_line(std::string_view line, const Request& request, std::int64_t id) {
  if (!line.starts_with('{')) {
    throw InputError(
        fmt::format("the adapter wrote {} to standard output, which is for replies alone; send "
                    "logs to standard error",
                    in_quotes(line)));
  }
  RequestId found;
  JsonValue message;
  try {
    message = parser_.parse(line);
    found = read_id(message);
  } catch (const InputError& error) {
    throw InputError(fmt::format("malformed reply: {}; write each as one JSON object on one line",
                                 error.what()));
  }
  if (!found) {
    throw InputError(fmt::format(
        "the reply {} has no `id`; copy it from the request, and send logs to standard error",
        in_quotes(line)));
  }
  if (*found != id) {
    throw InputError(fmt::format("the reply to request {} was due, but one to {} came; {}", id,
                                 *found,
                                 *found < id ? "does the adapter reply twice, or not copy the `id`?"
                                             : "reply to every request, in order"));
  }
  return read_reply(message, request.op());
}

std::optional<Reply> ReplyStream::read_raw() {
  const std::string_view bytes = lines_.take(raw_left_);
  raw_hash_->add(bytes);
  raw_left_ -= bytes.size();
  if (raw_left_ > 0) return std::nullopt;
  return op::Sweep::Result{.xxh3 = {std::exchange(raw_hash_, nullptr)->value()}, .came_raw = true};
}

}  // namespace posewire::suite
