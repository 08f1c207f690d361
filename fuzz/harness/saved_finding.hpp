// A finding's lasting form, which later releases must keep running. docs/fuzzing.md describes it.
#pragma once

#include "harness/differential.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

// For FuzzFinding::trial, from the draw as the trial got it.
std::string label_of_trial(const Property& property, const ByteDraw& draw);
// With `earlier` as the lines of the requests that must come first.
std::string saved_form(const FuzzFinding& finding, std::span<const std::string> earlier = {});

// Nothing if the bug is gone, and a finding with no rule if there is no telling.
std::optional<FuzzFinding> run_saved(const Differential& differential, TextFile file);

// Runs those that the arguments name, or that their folders hold. Ends the program if one does not
// pass, or if nothing else was named. Throws InputError.
void run_saved_findings(const Differential& differential, const Afresh& afresh,
                        const Arguments& arguments);

}  // namespace posewire::suite
