#include "support/escape.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include "platform/system.hpp"
#include "support/powershell.hpp"
#include "support/text.hpp"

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
  const auto spell_out = [&](const char* first, const char* last) {
    for (; first != last; ++first)
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*first));
  };
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next != end;) {
    for (const char* invalid = utf8::find_invalid(next, end); next != invalid;) {
      const char* first = next;
      is_unsafe(utf8::next(next, end)) ? spell_out(first, next) : void(out.append(first, next));
    }
    if (next == end) break;
    spell_out(next, next + 1);
    ++next;
  }
  return out;
}

std::string excerpt(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return printable(text);
  for (int more = 0; more < 3 && limit < text.size() && (text[limit] & 0xC0) == 0x80; ++more)
    ++limit;  // to the end of the character
  return printable(text.substr(0, limit)) + "...";
}

std::string in_quotes(std::string_view text) { return '"' + excerpt(text) + '"'; }

std::string printable_lines(std::string_view text) {
  std::string out;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    out += printable(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return out + printable(text);
}

std::string markup_escaped(std::string_view text) {
  std::string out = printable_lines(text);
  for (const auto& [sign, entity] :
       {std::pair{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}})
    out = replace_all(out, sign, entity);
  return out;
}

std::string shell_command(const std::vector<std::string>& words) {
  if (kOnWindows) return powershell_command(words);
  std::vector<std::string> safe;
  safe.reserve(words.size());
  for (const std::string& word : words) safe.push_back(shell_word(word));
  return join(safe, " ");
}

}  // namespace posewire::suite
