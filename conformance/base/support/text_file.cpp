#include "support/text_file.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "support/escape.hpp"

namespace posewire::suite {

void TextFile::Closer::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

TextFile::TextFile(const std::string& path)
    : name_(path == "-" ? "standard input" : printable(path)),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
  if (!file_) throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
}

TextFile TextFile::from_memory(std::string_view name, std::string_view content) {
  TextFile file;
  file.name_ = name;
  file.feed(content);
  if (!file.lines_.pending().ends_with('\n')) file.lines_.append("\n");
  return file;
}

std::optional<std::string_view> TextFile::next_line() {
  std::optional<std::string_view> line = next_line_or_blank();
  while (line && line->empty()) line = next_line_or_blank();
  return line;
}

std::optional<std::string_view> TextFile::next_line_or_blank() {
  while (true) {
    if (const std::optional<std::string_view> line = lines_.next_line()) {
      ++line_number_;
      return line;
    }
    if (lines_.overlong()) {
      ++line_number_;
      fail(kLineTooLong);
    } else if (file_) {
      refill();
    } else {
      return std::nullopt;
    }
  }
}

std::string TextFile::rest(std::size_t max_bytes) {
  std::string text;
  while (const std::optional<std::string_view> line = next_line()) {
    text.append(*line) += '\n';
    if (text.size() > max_bytes) {
      fail(fmt::format("larger than the limit of {} MiB", max_bytes >> 20));
    }
  }
  return text;
}

std::string TextFile::place() const { return fmt::format("{}:{}", name_, line_number_); }

void TextFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", line_number_ == 0 ? name_ : place(), cause));
}

void TextFile::refill() {
  std::string chunk(std::size_t{1} << 16, '\0');
  chunk.resize(std::fread(chunk.data(), 1, chunk.size(), file_.get()));
  if (std::ferror(file_.get()) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  }
  feed(chunk);
  if (chunk.empty()) {
    file_.reset();
    if (!lines_.pending().empty()) lines_.append("\n");
  }
}

void TextFile::feed(std::string_view bytes) {
  if (encoding_ == Encoding::unknown) {  // Windows PowerShell's `>` writes UTF-16
    encoding_ = bytes.starts_with("\xFF\xFE")   ? Encoding::utf16_little
                : bytes.starts_with("\xFE\xFF") ? Encoding::utf16_big
                                                : Encoding::utf8;
  }
  const std::string utf8 = encoding_ == Encoding::utf8 ? std::string(bytes) : from_utf16(bytes);
  std::string text;
  text.reserve(utf8.size());
  for (const char c : utf8) {
    if (c != '\n' || !after_return_) text += c == '\r' ? '\n' : c;
    after_return_ = c == '\r';
  }
  lines_.append(text);
}

std::string TextFile::from_utf16(std::string_view bytes) {
  const std::size_t high_byte = encoding_ == Encoding::utf16_big ? 0 : 1;
  std::u16string units = std::exchange(half_a_pair_, {});
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high_byte]) * 256 +
                                   static_cast<unsigned char>(bytes[at + 1 - high_byte]));
  }
  if (!bytes.empty() && !units.empty() && (units.back() & 0xFC00) == 0xD800) {
    half_a_pair_ = units.back();
    units.pop_back();
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw InputError(name_ + " starts as UTF-16, but has half a surrogate pair");
  }
}

}  // namespace posewire::suite
