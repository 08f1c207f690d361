// The program's own process: signals, the terminal, the standard streams.
#pragma once

#include <string>

#include "protocol/codec.hpp"

namespace posewire::suite {

// From now on Ctrl-C, SIGTERM and SIGHUP make throw_if_interrupted() throw, instead of ending the
// program.
void catch_interrupts();
void throw_if_interrupted();

bool output_takes_colour();
bool errors_go_to_terminal();
bool input_is_terminal();

std::string own_executable();
int processor_count();

// Takes standard output for the protocol alone, and returns its descriptor. Whatever a codec
// prints from now on goes to standard error.
int reserve_standard_output();
// Answers requests from standard input until it ends.
void serve_standard_input(Codec& codec, int output);

}  // namespace posewire::suite
