// Changes one thing at a time in a failing request, and asks the codec each time. It says only what
// those requests have shown.
#pragma once

#include "diagnosis/inquiry.hpp"
#include "knobs/knobs.hpp"
#include "results/results.hpp"

namespace posewire::suite {

// One knob of the failing request, and the answers to its other settings.
struct Trial {
  std::size_t number = 0;  // among the request's knobs
  Knob knob;
  std::map<std::int64_t, JudgedExchange> answers;
};

struct Experiment {
  std::vector<Neighbour> neighbours;  // the one that passes and says the most comes first
  std::string pattern;
};

// It asks about `most_requests`, and then each neighbour again, alone.
Experiment experiment_on(const JudgedExchange& wrong, Rule rule, std::size_t most_requests,
                         Inquiry& inquiry);

// Such as "your z is the held y, and changes with it". Empty if the wrong answers show no such
// thing.
std::string what_it_follows(const JudgedExchange& wrong, const std::vector<Trial>& trials);

}  // namespace posewire::suite
