// What a trace adds up to, and how much that rests on.
#pragma once

#include "trace/traced.hpp"

namespace posewire::suite {

struct TraceVerdict {
  std::string_view code;  // for programs; docs/trace.md lists them
  std::string sentence;
  int exit_status = 0;
};

TraceVerdict verdict_of(const Traced& traced);

}  // namespace posewire::suite
