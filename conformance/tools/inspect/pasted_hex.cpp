#include "inspect/pasted_hex.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/line_buffer.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kDigits = "0123456789abcdefABCDEF";

void require_within_limit(std::uint64_t size) {
  if (size > kMaxPastedBytes) throw InputError("more hex than the limit of 65,536 bytes");
}

Bytes bare_hex(std::string_view text) {
  const std::string lowered = lower(text);
  Bytes bytes;
  for (const std::string_view token : split(lowered, " \t\r\n,;:-_\\[]{}\"'")) {
    const std::size_t prefix = token.starts_with("0x") ? 2 : token.starts_with('x') ? 1 : 0;
    std::string digits(token.substr(prefix));
    if (prefix > 0 && digits.size() == 1) digits.insert(0, "0");
    const std::optional<Bytes> more = from_hex(digits);
    if (!more || more->empty()) {
      const auto start = static_cast<std::size_t>(token.data() - lowered.data()) + prefix;
      const std::size_t bad = digits.find_first_not_of(kDigits);
      if (bad == std::string::npos)
        throw InputError(fmt::format("bad hex at character {}: {} is not a whole number of bytes",
                                     start + 1, in_quotes(token)));
      throw InputError(fmt::format("bad hex at character {}: {} does not start with a hex digit",
                                   start + bad + 1, in_quotes(digits.substr(bad, 8))));
    }
    bytes.insert(bytes.end(), more->begin(), more->end());
    require_within_limit(bytes.size());
  }
  return bytes;
}

// "00000010: 0102 0304  ...."; the offset is empty if the line starts with none.
struct DumpLine {
  std::string_view offset;
  bool has_colon = false;
  std::string_view rest;

  explicit DumpLine(std::string_view line) {
    if (line.starts_with("0x")) line.remove_prefix(2);
    const std::size_t digits = std::min(line.find_first_not_of(kDigits), line.size());
    has_colon = line.substr(digits).starts_with(':');
    rest = line.substr(digits + (has_colon ? 1 : 0));
    if (digits >= 4 && (rest.empty() || rest[0] == ' ' || rest[0] == '\t'))
      offset = line.substr(0, digits);
  }

  std::uint64_t position(int radix) const {
    std::uint64_t value = 0;
    std::from_chars(offset.data(), offset.data() + offset.size(), value, radix);
    return value;
  }
  std::size_t first_group_size() const { return std::min(trim(rest).find(' '), trim(rest).size()); }
};

// Bare hex comes in groups of one size, and an offset is longer than the groups that follow it.
bool is_a_dump(const std::vector<std::string_view>& lines) {
  if (lines.empty()) return false;
  const DumpLine first(lines[0]);
  const std::size_t group = first.first_group_size();
  if (first.offset.empty() || group == 0) return false;
  if (first.has_colon) return true;
  if (group >= first.offset.size()) return false;
  return lines.size() == 1 ? first.rest.starts_with("  ") || first.offset.size() % 2 != 0
                           : !DumpLine(lines[1]).offset.empty() || lines[1] == "*";
}

// Whether `column` is how a dump shows these bytes as text. Spaces at its ends get lost in pasting.
bool is_text_of(std::string_view column, const Bytes& bytes) {
  std::u32string shown = to_utf32(column);
  std::u32string text;
  for (const std::uint8_t byte : bytes) text += byte >= ' ' && byte <= '~' ? byte : U'.';
  std::replace(shown.begin(), shown.end(), U'\u00B7', U'.');  // Wireshark's window
  std::erase(shown, U' ');
  std::erase(text, U' ');
  return shown == text || shown == U'|' + text + U'|' || shown == U'>' + text + U'<';
}

Bytes bytes_of(const DumpLine& line) {
  constexpr std::size_t kMostBytesALine = 256;
  if (!line.has_colon && line.first_group_size() > 2) {
    throw InputError(
        "it shows words, in the byte order of the machine that wrote it; use `hexdump -C` or "
        "`od -tx1`");
  }
  Bytes bytes;
  for (const std::string_view group : split(line.rest, " \t")) {
    const std::string_view column = line.rest.substr(group.data() - line.rest.data());
    const bool is_apart = line.rest.substr(0, line.rest.size() - column.size()).ends_with("  ");
    if (is_apart && !bytes.empty() && bytes.size() <= kMostBytesALine && is_text_of(column, bytes))
      break;
    const std::optional<Bytes> more = from_hex(group);
    if (!more) throw InputError(in_quotes(column) + " is neither hex nor the text of these bytes");
    bytes.insert(bytes.end(), more->begin(), more->end());
  }
  return bytes;
}

// A `*` stands for copies of the line before it, up to the next offset.
Bytes dumped_bytes(const std::vector<std::string_view>& lines, int radix) {
  const std::uint64_t start = DumpLine(lines[0]).position(radix);
  Bytes bytes;
  Bytes last;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    try {
      if (lines[i] == "*" && i + 1 < lines.size()) continue;
      const DumpLine line(lines[i]);
      if (line.offset.empty()) throw InputError("it does not start with an offset");
      const std::uint64_t position = line.position(radix) - start;
      if (i > 0 && lines[i - 1] == "*" && !last.empty()) {
        require_within_limit(position);
        while (bytes.size() < position) bytes.insert(bytes.end(), last.begin(), last.end());
      }
      if (position != bytes.size()) {
        throw InputError(fmt::format("its offset, {}, does not follow the {} before it",
                                     excerpt(line.offset), counted(bytes.size(), "byte")));
      }
      last = bytes_of(line);
      bytes.insert(bytes.end(), last.begin(), last.end());
      require_within_limit(bytes.size());
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {} of the hex dump: {}", i + 1, error.what()));
    }
  }
  return bytes;
}

}  // namespace

Bytes parse_pasted_hex(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string plain = with_plain_spaces(text);
  std::vector<std::string_view> lines = split(plain, "\r\n");
  for (std::string_view& line : lines) line = trim(line);
  std::erase(lines, std::string_view());
  if (!is_a_dump(lines)) return bare_hex(plain);
  // Only od writes offsets of seven digits before single bytes: in octal, or with -Ad in decimal.
  const auto second = std::find_if(lines.begin() + 1, lines.end(),
                                   [](std::string_view line) { return line != "*"; });
  if (DumpLine(lines[0]).offset.size() != 7 || second == lines.end())
    return dumped_bytes(lines, 16);
  const DumpLine next(*second);
  const bool is_octal = next.offset.find_first_of("89") == std::string_view::npos &&
                        (next.position(8) % 16 == 0 || next.rest.empty()) &&
                        next.position(10) != bytes_of(DumpLine(lines[0])).size();
  return dumped_bytes(lines, is_octal ? 8 : 10);
}

}  // namespace posewire::suite
