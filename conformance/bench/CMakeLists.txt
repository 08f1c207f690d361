find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "posewire: Google Benchmark was not found, so posewire-bench is left out.")
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(posewire-bench EXCLUDE_FROM_ALL ${sources})
set_target_properties(posewire-bench PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY})
add_dependencies(posewire-bench posewire example_codec example_codec_hook)
target_link_libraries(posewire-bench PRIVATE posewire_cli benchmark::benchmark)
target_compile_definitions(posewire-bench PRIVATE
  POSEWIRE_PROGRAM="$<TARGET_FILE:posewire>" POSEWIRE_C_EXAMPLE="$<TARGET_FILE:example_codec>"
  POSEWIRE_C_HOOK="$<TARGET_FILE:example_codec_hook>"
  POSEWIRE_PYTHON="${Python3_EXECUTABLE}" POSEWIRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
