#pragma once

#include <poll.h>
#include <sched.h>

#include <chrono>
#include <span>

namespace posewire::suite {

// poll(), but it looks again for a moment before it sleeps. Properties go back and forth many
// thousands of times, and in a virtual machine waking a processor costs more than most answers.
inline int poll_eagerly(std::span<pollfd> streams, int wait_milliseconds) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  do {
    if (const int ready = poll(streams.data(), streams.size(), 0); ready != 0) return ready;
    sched_yield();
  } while (std::chrono::steady_clock::now() < until);
  return poll(streams.data(), streams.size(), wait_milliseconds);
}

}  // namespace posewire::suite
