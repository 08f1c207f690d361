#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace posewire::suite {

// Takes one code point off the front of `text`, which is not empty. If the bytes are not UTF-8,
// it takes one byte and returns nothing.
std::optional<char32_t> take_code_point(std::string_view& text);

void append_utf8(std::string& out, char32_t code_point);
// Bytes that are not UTF-8 become U+FFFD.
std::u16string to_utf16(std::string_view utf8);

}  // namespace posewire::suite
