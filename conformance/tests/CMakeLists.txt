add_library(faulty_codec MODULE fixtures/faulty_codec.c)
target_link_libraries(faulty_codec PRIVATE posewire::codec)
# It must meet the host's guard pages, and not a sanitiser first.
if(NOT MSVC)
  target_compile_options(faulty_codec PRIVATE -fno-sanitize=all)
endif()
add_library(no_codec MODULE fixtures/faulty_codec.c)
target_link_libraries(no_codec PRIVATE posewire::codec)
target_compile_definitions(no_codec PRIVATE posewire_codec_entry=misspelt_entry)

set(host posix)
if(WIN32)
  set(host windows)
endif()
file(GLOB tests CONFIGURE_DEPENDS *.cpp ${host}/*.cpp)
set_source_files_properties(windows/host.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # windows.h
posewire_add_tests(conformance_tests SOURCES ${tests} LIBRARIES posewire_cli)
posewire_for_windows(conformance_tests)
target_include_directories(conformance_tests PRIVATE .)
add_dependencies(conformance_tests posewire example_codec example_codec_hook faulty_codec no_codec)
target_compile_definitions(conformance_tests PRIVATE
  POSEWIRE_PROGRAM="$<TARGET_FILE:posewire>"
  POSEWIRE_LIBRARY_DIR="$<TARGET_FILE_DIR:example_codec>"
  POSEWIRE_PLUGIN_PREFIX="${CMAKE_SHARED_MODULE_PREFIX}"
  POSEWIRE_PLUGIN_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}"
  POSEWIRE_PYTHON="${Python3_EXECUTABLE}")

if(NOT CMAKE_CROSSCOMPILING)
  foreach(script answers traffic)
    add_test(NAME SlowEngine.${script} COMMAND ${Python3_EXECUTABLE} -B
      ${CMAKE_CURRENT_SOURCE_DIR}/engine/${script}.py $<TARGET_FILE:posewire> ${CMAKE_CURRENT_SOURCE_DIR}/data)
  endforeach()
  add_test(NAME SlowLive.JudgesTheStandIns
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/live.py $<TARGET_FILE:posewire>)
  add_test(NAME SlowVectors.TheLoopOfTheirPageRuns
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/vectors_loop.py $<TARGET_FILE:posewire>)
endif()

add_executable(posewire-evidence EXCLUDE_FROM_ALL evidence/main.cpp)
target_link_libraries(posewire-evidence PRIVATE posewire_runner)
