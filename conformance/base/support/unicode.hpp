#pragma once

#include <string>
#include <string_view>

namespace posewire::suite {

void append_utf8(std::string& out, char32_t code_point);
// In these, bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view bytes);
std::u16string to_utf16(std::string_view utf8);
std::u32string to_utf32(std::string_view utf8);

}  // namespace posewire::suite
