// Every text file that users hand in is read through here.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/line_buffer.hpp"

namespace posewire::suite {

// Reads lines in bounded memory, however the file was saved: UTF-8 or UTF-16, with or without a
// byte order mark; LF, CRLF or CR; with or without a last line end.
class TextFile {
 public:
  // "-" is standard input.
  explicit TextFile(const std::string& path);
  static TextFile from_memory(std::string_view name, std::string_view content);

  // The next line that is not blank, trimmed. Valid until the next call.
  std::optional<std::string_view> next_line();
  // The same, but blank lines too.
  std::optional<std::string_view> next_line_or_blank();
  // All lines that are left, joined by line feeds.
  std::string rest(std::size_t max_bytes);

  const std::string& name() const { return name_; }
  std::string place() const;  // "file:line"
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  enum class Encoding { unknown, utf8, utf16_little, utf16_big };
  struct Closer {
    void operator()(std::FILE* file) const;
  };

  TextFile() = default;
  void refill();
  void feed(std::string_view bytes);
  std::string from_utf16(std::string_view bytes);

  std::string name_;
  std::unique_ptr<std::FILE, Closer> file_;
  LineBuffer lines_;
  Encoding encoding_ = Encoding::unknown;
  std::u16string half_a_pair_;  // what a piece of the file ended in
  bool after_return_ = false;
  std::size_t line_number_ = 0;
};

}  // namespace posewire::suite
