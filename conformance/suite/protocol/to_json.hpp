#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "protocol/message.hpp"
#include "support/json_writer.hpp"

namespace posewire::suite {

using RequestId = std::optional<std::int64_t>;

void write_request(JsonWriter& json, const Request& request, RequestId id = std::nullopt);
// A broken reply is written as an error, so that it still fails when it is replayed.
void write_reply(JsonWriter& json, const Reply& reply, RequestId id = std::nullopt);

std::string request_json(const Request& request, RequestId id = std::nullopt);
std::string reply_json(const Reply& reply, RequestId id = std::nullopt);
// A line of a recording, with its line feed.
std::string recording_line(const Request& request, const Reply& reply);

}  // namespace posewire::suite
