// Text from users and adapters passes through here, so that it stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace posewire::suite {

// One line of valid UTF-8. Control characters, direction overrides and stray bytes are spelt out.
std::string printable(std::string_view text);
// printable(), cut to about `limit` bytes.
std::string excerpt(std::string_view text, std::size_t limit = 80);
std::string in_quotes(std::string_view text);

// printable(), but line feeds are kept.
std::string printable_lines(std::string_view text);
// The same for HTML, in content and in attributes.
std::string markup_escaped(std::string_view text);

// A command that can be pasted into bash or zsh, or on Windows into PowerShell.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace posewire::suite
