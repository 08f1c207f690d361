// From wrong answers to their likely cause. A cause is named only if it reproduces the answers;
// nothing else about the codec is looked at.
#pragma once

#include "diagnosis/evidence.hpp"
#include "results/results.hpp"

namespace posewire::suite {

// Fills in the causes.
void diagnose(Results& results, const Evidence& evidence);

}  // namespace posewire::suite
