#pragma once

#include "knobs/knobs.hpp"

namespace posewire::suite {

// Sets as many knobs as it can to their plain values, for as long as the request `still_fails`.
// What is left is what the failure needs. Each try costs its size, out of `allowance`.
Request simplified(const Request& request, const std::function<bool(const Request&)>& still_fails,
                   std::size_t& allowance);

}  // namespace posewire::suite
