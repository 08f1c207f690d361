# Zig's Clang, through the wrappers that scripts/macos.sh writes.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 22)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_OSX_ARCHITECTURES arm64 CACHE STRING "")
set(CMAKE_C_COMPILER macos-cc)
set(CMAKE_CXX_COMPILER macos-c++)
find_program(CMAKE_AR macos-ar)
find_program(CMAKE_RANLIB macos-ranlib)
# Zig has none, and nothing here is installed with a shared library.
set(CMAKE_INSTALL_NAME_TOOL false)
include(${CMAKE_CURRENT_LIST_DIR}/only_our_libraries.cmake)
