// Values and differences in the words of the specification.
#pragma once

#include <string>
#include <vector>

#include "judges/judgement.hpp"
#include "protocol/table_text.hpp"

namespace posewire::suite {

inline constexpr std::array<std::string_view, 4> kComponentNames = {"x", "y", "z", "w"};

std::string describe(const QuaternionBits& rotation);
std::string describe(const Request& request);

// "level a   expected 1   got 0"
std::string difference(std::string_view field, std::string_view expected, std::string_view got);
std::string difference(std::string_view field, std::uint64_t expected, std::uint64_t got);
// For bytes whose layout is the codec's own. They must differ.
std::string first_difference(const Bytes& expected, const Bytes& got);

// Each adds lines for the fields that differ, and pictures of them all.
void compare_fields(Message& message, const std::string& prefix, int level_bits, Word expected,
                    Word got);
void compare_poses(Message& message, const Pose& expected, const Pose& got);
void compare_records(Message& message, const Table& table, const Record& expected,
                     const Record& got);

// Keeps a message short.
void trim_lines(Message& message);

}  // namespace posewire::suite
