// What tinygltf is given to read, so that it sees no image and no file outside the model's folder.
#pragma once

#include <string>
#include <string_view>

namespace posewire::suite {

inline constexpr std::string_view kGlbMagic = "glTF";

// The same .gltf or .glb, with only the rig and the animations left in its JSON.
std::string without_graphics(std::string_view bytes);

// The path of a buffer's file. Throws InputError unless it is in the model's folder, or below it.
std::string buffer_path(const std::string& model_path, const std::string& uri);

// The whole of a regular file.
std::string model_bytes(const std::string& path);

}  // namespace posewire::suite
