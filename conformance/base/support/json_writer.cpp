#include "support/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

bool is_plain(char32_t c) { return c >= 0x20 && c < 0x7F && c != '"' && c != '\\'; }

}  // namespace

void JsonWriter::separate() {
  if (needs_comma_) out_ += ',';
  needs_comma_ = true;
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  out_ += bracket;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  out_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::new_line() { return open('\n'); }

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  out_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  out_ += json;
  return *this;
}

JsonWriter& JsonWriter::integer(std::int64_t number) {
  std::array<char, 24> digits{','};
  const char* end = std::to_chars(digits.data() + 1, digits.data() + digits.size(), number).ptr;
  const char* start = digits.data() + (needs_comma_ ? 0 : 1);
  out_.append(start, static_cast<std::size_t>(end - start));
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  return raw(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

JsonWriter& JsonWriter::hex(std::span<const std::uint8_t> bytes) {
  separate();
  out_ += '"';
  append_hex(out_, bytes);
  out_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  separate();
  out_ += '"';
  if (std::all_of(text.begin(), text.end(),
                  [](char c) { return is_plain(static_cast<unsigned char>(c)); })) {
    out_ += text;
  } else {
    for (const char16_t unit : to_utf16(text)) {
      if (unit == '"' || unit == '\\') out_ += '\\';
      if (unit >= 0x20 && unit < 0x7F) {
        out_ += static_cast<char>(unit);
      } else {
        out_ += fmt::format("\\u{:04x}", static_cast<unsigned>(unit));
      }
    }
  }
  out_ += '"';
  return *this;
}

}  // namespace posewire::suite
