#include "platform/interrupts.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace posewire::suite {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, &action, &before);
    if (signal == SIGHUP && before.sa_handler == SIG_IGN)
      sigaction(signal, &before, nullptr);  // nohup
  }
}

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace posewire::suite
