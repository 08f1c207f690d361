// What std::filesystem does not do, or does differently from one system to the next.
#pragma once

#include <cstdio>
#include <filesystem>

namespace posewire::suite {

// The absolute path, with every link followed, even to a file that is not there yet.
std::filesystem::path final_path(const std::filesystem::path& path);
// Whether two final paths name one file, which need not exist.
bool is_same_name(const std::filesystem::path& one, const std::filesystem::path& other);
// Whether a final path is free or is a regular file, unlike a folder, a pipe or a device.
bool can_rename_to(const std::filesystem::path& path);

// Creates a file that is open to those whom `model` is open to, if that exists. Null, with errno
// set, if it cannot; EEXIST if the name is taken.
std::FILE* create_file_like(const std::filesystem::path& path, const std::filesystem::path& model);

}  // namespace posewire::suite
