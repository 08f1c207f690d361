#pragma once

#include <stdexcept>

namespace posewire::suite {

// The program cannot go on with what it was given. The message names the cause and the place.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace posewire::suite
