#include "platform/interrupts.hpp"

#include <atomic>

#include "platform/windows/win32.hpp"

namespace posewire::suite {
namespace {

std::atomic<bool> interrupted = false;

BOOL WINAPI note_interrupt(DWORD event) {
  // Ctrl-Break reaches the adapter too, and its death must not be judged: it ends both at once.
  if (event == CTRL_BREAK_EVENT) return FALSE;
  interrupted = true;
  // When its window closes, the program lives only until this returns, or for a few seconds.
  if (event != CTRL_C_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void catch_interrupts() { SetConsoleCtrlHandler(note_interrupt, TRUE); }

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace posewire::suite
