#include "adapter/error_output.hpp"

#include <algorithm>
#include <vector>

#include "support/text.hpp"

namespace posewire::suite {

std::string last_words(std::string_view error_output) {
  constexpr std::ptrdiff_t kLinesShown = 24;
  constexpr std::size_t kBytesOfALine = 300;
  constexpr std::ptrdiff_t kFramesAtEachEnd = 2;
  const auto is_frame = [](std::string_view line) { return line[0] == ' ' || line[0] == '\t'; };
  std::vector<std::string_view> lines = split(error_output, "\r\n");
  for (auto trace = lines.begin(); trace != lines.end();) {
    trace = std::find_if(trace, lines.end(), is_frame);
    const auto end = std::find_if_not(trace, lines.end(), is_frame);
    if (end - trace > 2 * kFramesAtEachEnd + 1) {
      trace[kFramesAtEachEnd] = "  ...";
      trace = lines.erase(trace + kFramesAtEachEnd + 1, end - kFramesAtEachEnd) + kFramesAtEachEnd;
    } else {
      trace = end;
    }
  }
  for (std::string_view& line : lines) line = line.substr(0, kBytesOfALine);
  return join({lines.end() - std::min(std::ssize(lines), kLinesShown), lines.end()}, "\n");
}

}  // namespace posewire::suite
