#pragma once

namespace posewire::suite {

// The user has asked the program to stop.
struct Interrupted {};

// From now on Ctrl-C, SIGTERM and SIGHUP make throw_if_interrupted() throw, instead of ending the
// program.
void catch_interrupts();
void throw_if_interrupted();

}  // namespace posewire::suite
