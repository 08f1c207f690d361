// Judging single rotations, for the operations that hold them.
#pragma once

#include "judges/judgement.hpp"

namespace posewire::suite {

// Each returns the rule that `got` breaks, if any.
std::optional<Rule> packing_fault(const QuaternionBits& input, Word expected, Word got);
std::optional<Rule> unpacking_fault(Word input, const QuaternionBits& expected,
                                    const QuaternionBits& got);

// Whether its three components leave nothing for the fourth.
bool is_overfull(Word word);
// The word with this selector that is nearest to a rotation.
Word word_near(const QuaternionBits& rotation, Word selector);

void compare_components(Message& message, const std::string& prefix, const QuaternionBits& expected,
                        const QuaternionBits& got);

// What `word` holds if the selector is at its other end, or the levels are in another order.
std::vector<Fields> other_layouts(Word word, int level_bits);

}  // namespace posewire::suite
