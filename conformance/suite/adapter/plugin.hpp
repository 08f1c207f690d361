#pragma once

#include <memory>
#include <string>

#include "protocol/codec.hpp"

namespace posewire::suite {

// Loads a shared library that implements posewire/codec.h into this process, for good.
std::unique_ptr<Codec> load_plugin(const std::string& path);

}  // namespace posewire::suite
