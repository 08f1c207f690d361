# conda-forge's Clang and libc++, which scripts/matrix.sh puts on the PATH.
set(CMAKE_C_COMPILER x86_64-conda-linux-gnu-clang)
set(CMAKE_CXX_COMPILER x86_64-conda-linux-gnu-clang++)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
include(${CMAKE_CURRENT_LIST_DIR}/only_our_libraries.cmake)
