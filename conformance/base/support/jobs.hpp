#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <optional>
#include <vector>

namespace posewire::suite {

// The number of the next item that no job has taken.
using TakeItem = std::function<std::optional<std::size_t>()>;

// Runs `job` on several threads. If one throws, the others get no more items, and it is rethrown.
inline void run_jobs(int jobs, std::size_t items, const std::function<void(const TakeItem&)>& job) {
  std::atomic<std::size_t> next = 0;
  const TakeItem take = [&] {
    const std::size_t item = next++;
    return item < items ? std::optional(item) : std::nullopt;
  };
  std::vector<std::future<void>> running(std::min<std::size_t>(jobs, items));
  for (std::future<void>& each : running) {
    each = std::async(std::launch::async, [&] {
      try {
        job(take);
      } catch (...) {
        next = items;
        throw;
      }
    });
  }
  for (std::future<void>& each : running) each.get();
}

}  // namespace posewire::suite
