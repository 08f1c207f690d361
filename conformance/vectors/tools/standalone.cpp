// The generator without the rest of the program, for platforms that we only cross-compile to.
#include <cstdio>
#include <exception>

#include "vectors/files.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: posewire-generate DIR\n", stderr);
    return 2;
  }
  try {
    posewire::suite::write_vector_files(argv[1], posewire::suite::vector_files());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "posewire-generate: %s\n", error.what());
    return 2;
  }
}
