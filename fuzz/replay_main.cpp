// Stands in for libFuzzer where there is none: runs each file and folder once, and mutates nothing.
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string_view>
#include <vector>

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv);
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {
  namespace fs = std::filesystem;
  LLVMFuzzerInitialize(&argc, &argv);
  std::vector<fs::path> inputs;
  for (const char* argument : std::vector(argv + 1, argv + argc)) {
    std::error_code error;
    const std::string_view word = argument;
    // To ignore these would pass for having kept nothing.
    if (word == "-merge=1" || word == "-set_cover_merge=1" || word == "-minimize_crash=1") {
      std::fprintf(stderr, "%s needs libFuzzer, and this build has none\n", argument);
      return 2;
    }
    if (word.starts_with('-')) continue;
    if (!fs::is_directory(argument, error)) inputs.emplace_back(argument);
    for (const fs::directory_entry& entry : fs::directory_iterator(argument, error))
      inputs.push_back(entry);
  }
  for (const fs::path& path : inputs) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
      std::fprintf(stderr, "cannot read %s\n", path.c_str());
      return 2;
    }
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  std::printf("replayed %zu inputs; this build has no libFuzzer, so it made none of its own\n",
              inputs.size());
  return inputs.empty() ? 2 : 0;
}
