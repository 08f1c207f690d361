// Inputs that no formula gives: each was found by trying random ones until one had the property
// that its name or its `about` states. Released vectors hold them, so they never change.
#pragma once

#include <string_view>
#include <vector>

#include "protocol/message.hpp"

namespace posewire::suite::found {

struct Quaternions {
  std::string_view name;
  std::string_view about;
  std::vector<QuaternionBits> inputs;
};

struct Words {
  std::string_view name;
  std::string_view about;
  std::vector<Word> inputs;
};

// For each other way of doing the arithmetic, inputs on which it gives another result.
std::vector<Quaternions> pack_arithmetic();
std::vector<Words> unpack_arithmetic();

std::vector<QuaternionBits> ties_made_by_normalising();
std::vector<QuaternionBits> squared_length_at_threshold();  // equal to T, then one step below
std::vector<QuaternionBits> kept_component_beyond_range();
std::vector<Words> sums_next_to_one();

std::string_view name_with_hash_zero();
std::string_view name_with_manifest_zero();  // alone in a registry
std::array<std::string_view, 2> colliding_names();

std::vector<op::MixedReceive> mixed_scripts();

}  // namespace posewire::suite::found
