#include "support/unicode.hpp"

#include <utf8.h>

namespace posewire::suite {

void append_utf8(std::string& out, char32_t code_point) { utf8::append(code_point, out); }
std::string valid_utf8(std::string_view bytes) { return utf8::replace_invalid(bytes); }
std::u16string to_utf16(std::string_view utf8) {
  const std::string valid = valid_utf8(utf8);
  std::u16string units(valid.size(), 0);
  units.erase(utf8::unchecked::utf8to16(valid.begin(), valid.end(), units.begin()), units.end());
  return units;
}
std::u32string to_utf32(std::string_view utf8) { return utf8::utf8to32(valid_utf8(utf8)); }

}  // namespace posewire::suite
