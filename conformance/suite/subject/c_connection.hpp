// How the C interface's receivers and sender are driven through a script.
#pragma once

#include "subject/c_buffers.hpp"

namespace posewire::suite {

Reply call_connection(const CCall& in, const op::Receive& request);
Reply call_connection(const CCall& in, const op::MixedReceive& request);
Reply call_connection(const CCall& in, const op::Send& request);

}  // namespace posewire::suite
