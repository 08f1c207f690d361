// Requests whose payload is the fuzzer's own bytes, after a valid table. They can be written back,
// which is how vectors become seeds.
#pragma once

#include "harness/byte_draw.hpp"

namespace posewire::suite {

bool has_raw_form(Op op);
Request read_raw_request(Op op, ByteDraw& input);
// Nothing if the request has no raw form.
std::optional<Bytes> raw_form_of(const Request& request);

}  // namespace posewire::suite
