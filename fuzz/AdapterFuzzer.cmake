# posewire-fuzz needs two things from Clang: libFuzzer, and a reference that reports its coverage.
# The rest is built by whichever compiler builds the project.
find_program(POSEWIRE_CLANG NAMES clang++ clang++-14)
if(POSEWIRE_CLANG)
  execute_process(COMMAND ${POSEWIRE_CLANG} -print-runtime-dir
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  # Clang 19 and later name a folder for the target, even where the files are in linux/ beside it.
  cmake_path(REPLACE_FILENAME runtime linux OUTPUT_VARIABLE beside)
  find_library(POSEWIRE_LIBFUZZER PATHS ${runtime} ${beside} NO_DEFAULT_PATH
    NAMES clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer_no_main)
endif()
if(NOT POSEWIRE_LIBFUZZER)
  message(STATUS "posewire: Clang and its libFuzzer were not found, so posewire-fuzz is left out. "
    "For it, install clang and libclang-rt-dev, and run `./dev build`.")
  return()
endif()

file(GLOB reference_files CONFIGURE_DEPENDS ../reference/src/*.cpp ../reference/include/posewire/*)
set(includes ${reference_files})
list(FILTER includes INCLUDE REGEX "\\.cpp$")
list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT covered_reference.cpp CONTENT "${includes}")
add_custom_command(OUTPUT covered_reference.o
  COMMAND ${POSEWIRE_CLANG} -std=c++20 -O1 -fPIC -fsanitize=fuzzer-no-link ${POSEWIRE_EXACT_FLOATS}
    -I${PROJECT_SOURCE_DIR}/reference/include -c covered_reference.cpp -o covered_reference.o
  DEPENDS ${reference_files} ${CMAKE_CURRENT_BINARY_DIR}/covered_reference.cpp VERBATIM)

add_executable(posewire-fuzz adapter_fuzzer.cpp covered_reference.o)
target_link_libraries(posewire-fuzz PRIVATE posewire_fuzz_harness posewire_runner ${POSEWIRE_LIBFUZZER})
add_dependencies(posewire-fuzz posewire)  # which serves its --plugin
