#pragma once

#include <string>
#include <string_view>

namespace posewire::suite {

// The last lines of an adapter's standard error. Stack traces are cut short, since Rust, Node,
// .NET and Java all print theirs after the message that matters.
std::string last_words(std::string_view error_output);

}  // namespace posewire::suite
