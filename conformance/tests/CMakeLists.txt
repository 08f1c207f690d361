add_library(faulty_codec MODULE fixtures/faulty_codec.c)
target_link_libraries(faulty_codec PRIVATE posewire::codec)
# It must meet the host's guard pages, and not a sanitiser first.
target_compile_options(faulty_codec PRIVATE -fno-sanitize=all)
add_library(no_codec MODULE fixtures/faulty_codec.c)
target_link_libraries(no_codec PRIVATE posewire::codec)
target_compile_definitions(no_codec PRIVATE posewire_codec_entry=misspelt_entry)

file(GLOB tests CONFIGURE_DEPENDS *.cpp)
posewire_add_tests(conformance_tests SOURCES ${tests} LIBRARIES posewire_suite)
add_dependencies(conformance_tests posewire example_codec faulty_codec no_codec)
target_compile_definitions(conformance_tests PRIVATE
  POSEWIRE_PROGRAM="$<TARGET_FILE:posewire>"
  POSEWIRE_LIBRARY_DIR="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
  POSEWIRE_PYTHON="${Python3_EXECUTABLE}")

add_executable(posewire-evidence EXCLUDE_FROM_ALL evidence/main.cpp)
target_link_libraries(posewire-evidence PRIVATE posewire_suite)
