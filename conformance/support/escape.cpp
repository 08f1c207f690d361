#include "support/escape.hpp"

#include <fmt/core.h>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

bool is_unsafe(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
  const bool steers_layout = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || steers_layout || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

std::string replace_all(std::string_view text, char wanted, std::string_view replacement) {
  std::string out;
  for (const char c : text) out += c == wanted ? replacement : std::string_view(&c, 1);
  return out;
}

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+:,./@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  if (printable(word) == word) return "'" + replace_all(word, '\'', R"('\'')") + "'";
  return "$'" + printable(replace_all(replace_all(word, '\\', R"(\\)"), '\'', R"(\')")) + "'";
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> code_point = take_code_point(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (code_point && !is_unsafe(*code_point)) {
      out += bytes;
      continue;
    }
    for (const char byte : bytes) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return out;
}

std::string excerpt(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return printable(text);
  std::string_view rest = text;
  while (text.size() - rest.size() < limit) take_code_point(rest);
  return printable(text.substr(0, text.size() - rest.size())) + "...";
}

std::string in_quotes(std::string_view text) { return '"' + excerpt(text) + '"'; }

std::string markup_escaped(std::string_view text) {
  std::string out;
  while (true) {
    const std::size_t end = text.find('\n');
    for (const char c : printable(text.substr(0, end))) {
      switch (c) {
        case '&':
          out += "&amp;";
          break;
        case '<':
          out += "&lt;";
          break;
        case '>':
          out += "&gt;";
          break;
        case '"':
          out += "&quot;";
          break;
        case '\'':
          out += "&#39;";
          break;
        default:
          out += c;
      }
    }
    if (end == std::string_view::npos) return out;
    out += '\n';
    text.remove_prefix(end + 1);
  }
}

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> safe;
  safe.reserve(words.size());
  for (const std::string& word : words) safe.push_back(shell_word(word));
  return join(safe, " ");
}

}  // namespace posewire::suite
