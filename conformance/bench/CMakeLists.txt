find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "posewire: Google Benchmark was not found, so posewire-bench is left out.")
  return()
endif()
add_executable(posewire-bench bench.cpp)
add_dependencies(posewire-bench posewire example_codec)
target_link_libraries(posewire-bench PRIVATE posewire_suite benchmark::benchmark)
target_compile_definitions(posewire-bench PRIVATE
  POSEWIRE_PROGRAM="$<TARGET_FILE:posewire>" POSEWIRE_C_EXAMPLE="$<TARGET_FILE:example_codec>"
  POSEWIRE_PYTHON="${Python3_EXECUTABLE}"
  POSEWIRE_PYTHON_EXAMPLE="${PROJECT_SOURCE_DIR}/conformance/kits/python/example_adapter.py")
