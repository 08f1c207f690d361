# Somebody else's project, with a copy of the C example in each folder of CODECS. It takes posewire
# from POSEWIRE_SOURCE, or else as an installed package.
cmake_minimum_required(VERSION 3.22)
project(downstream C CXX)
enable_testing()

if(POSEWIRE_SOURCE)
  add_subdirectory(${POSEWIRE_SOURCE} posewire EXCLUDE_FROM_ALL)
else()
  set(CMAKE_DISABLE_FIND_PACKAGE_fmt ON)
  find_package(posewire REQUIRED)
endif()

file(GLOB codecs RELATIVE ${CODECS} ${CODECS}/*)
foreach(codec IN LISTS codecs)
  file(GLOB sources ${CODECS}/${codec}/*.c ${CODECS}/${codec}/*.cpp)
  add_library(${codec} STATIC ${sources})
  target_include_directories(${codec} PUBLIC ../../conformance/kits/c/include)
  set_target_properties(${codec} PROPERTIES CXX_STANDARD 17)
  target_link_libraries(${codec} PRIVATE m)
  set(keywords "")
  include(${CODECS}/${codec}/keywords.cmake OPTIONAL)
  posewire_add_fuzzers(${codec} ${keywords})
endforeach()

if(BARE)
  posewire_fuzzing_flags(compile link)
  # The sender's copy of the codec is instrumented in its own way.
  foreach(codec codec sender_codec)
    add_executable(bare_${codec} bare_target.cpp)
    target_link_libraries(bare_${codec} PRIVATE
      example_fuzz_${codec} posewire::fuzz_harness ${link})
  endforeach()
endif()
