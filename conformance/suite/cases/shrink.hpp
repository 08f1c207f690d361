#pragma once

#include <functional>

#include "protocol/message.hpp"

namespace posewire::suite {

// Takes steps, entities, names and the items of lists out of a request for as long as it
// `still_fails`, which is asked only about lawful ones. Each costs its size, out of `allowance`.
Request shrunk(const Request& request, const std::function<bool(const Request&)>& still_fails,
               std::size_t& allowance);

}  // namespace posewire::suite
