#include "platform/process.hpp"

namespace posewire::suite {

bool Process::keep_errors() {
  constexpr std::size_t kTailBytes = std::size_t{1} << 16;
  const std::string_view text = read_errors();
  error_tail_ += text;
  if (error_tail_.size() > kTailBytes) error_tail_.erase(0, error_tail_.size() - kTailBytes);
  return !text.empty();
}

std::string_view Process::error_tail() {
  for (int reads = 0; reads < 16 && keep_errors();) ++reads;
  return error_tail_;
}

}  // namespace posewire::suite
