// Files of the source tree that are built into the program. cmake/Embed.cmake writes the source.
#pragma once

#include <span>
#include <string_view>

namespace posewire::suite {

struct EmbeddedFile {
  std::string_view path;  // from the root of the source tree
  std::string_view content;
};

std::span<const EmbeddedFile> embedded_files();

// Empty if there is no such file.
inline std::string_view embedded(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.content;
  }
  return {};
}

}  // namespace posewire::suite
