#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "posewire/bits.hpp"

namespace posewire::suite {

std::string to_hex(std::span<const std::uint8_t> bytes);
void append_hex(std::string& out, std::span<const std::uint8_t> bytes);
// Pairs of hex digits in either case, and nothing else.
std::optional<Bytes> from_hex(std::string_view text);
std::string hex_word(Word word);  // 0x0000002A

std::string with_commas(std::uint64_t number);
std::string counted(std::uint64_t number, std::string_view noun);  // "1 case", "1,204 cases"
// fmt::join() costs each unit that calls it seconds of compiling.
std::string join(const std::vector<std::string>& items, std::string_view separator);
std::string join(const auto& items, std::string_view separator) {
  std::vector<std::string> texts;
  texts.reserve(std::size(items));
  for (const auto& item : items) texts.push_back(fmt::format("{}", item));
  return join(texts, separator);
}
// "a, b or c"
std::string listed(const std::vector<std::string>& items, std::string_view last_word);
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
// Text that is pasted from a web page has no-break spaces.
std::string with_plain_spaces(std::string_view text);

// The whole of `text` as a number, with an optional sign. A real must be finite.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// `*` stands for any run and `?` for one character; letter case is ignored.
bool glob_matches(std::string_view pattern, std::string_view text);
// "; did you mean X?" if one of `known` is close to `typed`, else nothing.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace posewire::suite
