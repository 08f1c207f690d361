// The vectors as files.
#pragma once

#include <string>
#include <vector>

#include "vectors/vector_set.hpp"

namespace posewire::suite {

struct VectorFile {
  std::string name;
  std::string content;
};

inline constexpr std::string_view kManifestName = "manifest.xxh";

// A file for each chapter, then their manifest.
std::vector<VectorFile> vector_files();
// The digest of that manifest, which stands for the whole set.
std::string vectors_digest();

// A file with one case a line.
VectorFile file_of_cases(std::string_view chapter, const std::vector<const VectorCase*>& cases);
// In the format of xxhsum.
VectorFile manifest_of(std::string_view name, const std::vector<VectorFile>& files);

}  // namespace posewire::suite
