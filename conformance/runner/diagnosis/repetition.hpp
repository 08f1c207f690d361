// Whether a wrong answer comes again: always, only after other requests, or by chance.
#pragma once

#include "diagnosis/inquiry.hpp"
#include "results/results.hpp"

namespace posewire::suite {

struct Repetition {
  Repeats repeats = Repeats::always;
  std::string finding;           // in words, if it comes by chance
  std::vector<Request> earlier;  // what must be asked first
};

// `earlier` are the requests that came just before it in the run.
Repetition repetition_of(const Request& request,
                         const std::function<bool(const JudgedExchange&)>& is_wrong,
                         std::vector<Request> earlier, Inquiry& inquiry);

}  // namespace posewire::suite
