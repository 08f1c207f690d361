find_package(GTest REQUIRED)
find_package(rapidcheck QUIET)
if(NOT rapidcheck_FOUND)
  message(STATUS "posewire: RapidCheck was not found, so the tests that need it will be skipped.")
  add_library(rapidcheck INTERFACE)
  target_include_directories(rapidcheck INTERFACE ${CMAKE_CURRENT_LIST_DIR}/without_rapidcheck)
endif()
if(NOT Python3_EXECUTABLE OR NOT CMAKE_CROSSCOMPILING)  # or else it is the other system's
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
endif()
include(GoogleTest)

function(posewire_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main rapidcheck)
  target_compile_definitions(${name} PRIVATE POSEWIRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_BATCH_SIZE 10)
  # Tests spend their time in the code under test, so optimising them only slows the build.
  target_compile_options(${name} PRIVATE ${POSEWIRE_QUICK_TO_BUILD})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 900 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()
