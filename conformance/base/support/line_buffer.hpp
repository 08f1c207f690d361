#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;
inline constexpr std::string_view kLineTooLong = "a line is longer than the limit of 64 MiB";
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Cuts a stream into lines. What it returns is valid until the next append().
class LineBuffer {
 public:
  void append(std::string_view bytes) {
    data_.erase(0, start_);
    scanned_ -= start_;
    start_ = 0;
    data_ += bytes;
  }

  // The next whole line, without a byte order mark or the white space around it.
  std::optional<std::string_view> next_line() {
    const std::size_t end = data_.find('\n', scanned_);
    if (end == std::string::npos) {
      scanned_ = data_.size();
      return std::nullopt;
    }
    std::string_view line = take(end + 1 - start_);
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    return trim(line);
  }

  // Up to `count` bytes, whatever they are.
  std::string_view take(std::size_t count) {
    const std::string_view bytes = pending().substr(0, count);
    start_ += bytes.size();
    scanned_ = std::max(scanned_, start_);
    return bytes;
  }

  std::string_view pending() const { return std::string_view(data_).substr(start_); }
  // Ask this when next_line() gives nothing.
  bool overlong() const { return pending().size() > kMaxLineBytes; }

 private:
  std::string data_;
  std::size_t start_ = 0;
  std::size_t scanned_ = 0;
};

}  // namespace posewire::suite
