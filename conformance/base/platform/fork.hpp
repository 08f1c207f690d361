// Copies of this process, for the fuzzers and the benchmark.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace posewire::suite {

struct Ending {
  int status = 0;  // 128 plus the signal's number, if one ended it
  std::size_t peak_bytes = 0;
  bool interrupted = false;
};

// Zeroed memory that later copies of this process share with it. Throws std::bad_alloc.
void* map_shared(std::size_t size);

// Returns nothing in a new copy, which does not outlive this process. Here it passes Ctrl-C,
// SIGTERM and SIGHUP on to the copy, and returns once the copy and all that it started have ended.
std::optional<Ending> continue_under_watch();
// Runs `work` in a copy that has no standard error, and is ended after `seconds`.
Ending try_in_a_copy(unsigned seconds, const std::function<void()>& work);
// Runs a program, and throws its standard output away.
Ending run_silently(std::vector<std::string> command);

}  // namespace posewire::suite
