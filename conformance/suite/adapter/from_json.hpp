#pragma once

#include <optional>

#include "protocol/to_json.hpp"
#include "support/json_reader.hpp"

namespace posewire::suite {

RequestId read_id(const JsonValue& message);

// Nothing if the operation is unknown. Throws InputError if the request is not a valid one.
std::optional<Request> read_request(const JsonValue& json);

// A malformed reply comes back as a broken one.
Reply read_reply(const JsonValue& json, Op op);

}  // namespace posewire::suite
