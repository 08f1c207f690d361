#include "support/powershell.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

bool needs_no_quotes(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+:./\\";
  if (word.empty() || word.find_first_not_of(kPlain) != std::string::npos) return false;
  // -o.x and -o:x would each be split in two.
  return !word.starts_with('-') || word.find_first_of(".:") == std::string::npos;
}

std::string in_single_quotes(const std::string& word) {
  std::string out = "'";
  for (const char32_t c : to_utf32(word)) {
    const bool is_quote = c == '\'' || (c >= 0x2018 && c <= 0x201B);  // curly ones count too
    if (is_quote) append_utf8(out, c);
    append_utf8(out, c);
  }
  return out + "'";
}

// For what cannot be shown. Windows PowerShell has no `u{...}.
std::string spelt_out(const std::string& word) {
  std::string out = "\"";
  for (const char16_t unit : to_utf16(word)) {
    if (unit < 0x20 || unit >= 0x7F) {
      out += fmt::format("$([char]0x{:x})", static_cast<std::uint32_t>(unit));
      continue;
    }
    if (unit == '"' || unit == '$' || unit == '`') out += '`';
    out += static_cast<char>(unit);
  }
  return out + '"';
}

}  // namespace

std::string powershell_command(const std::vector<std::string>& words) {
  std::vector<std::string> safe;
  safe.reserve(words.size());
  for (const std::string& word : words) {
    safe.push_back(needs_no_quotes(word)     ? word
                   : printable(word) == word ? in_single_quotes(word)
                                             : spelt_out(word));
  }
  // Without the call operator, a program in quotes is only a string. One word alone is a name.
  return (words.size() > 1 && !needs_no_quotes(words[0]) ? "& " : "") + join(safe, " ");
}

}  // namespace posewire::suite
