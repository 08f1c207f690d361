# Somebody else's project, with a codec in codec/. scripts/packaging.sh builds it.
cmake_minimum_required(VERSION 3.22)
project(downstream C CXX)
enable_testing()

if(POSEWIRE_GIT)
  include(FetchContent)
  FetchContent_Declare(posewire GIT_REPOSITORY ${POSEWIRE_GIT} GIT_TAG ${POSEWIRE_TAG})
  FetchContent_MakeAvailable(posewire)
else()
  find_package(posewire 1 REQUIRED)
endif()

file(GLOB sources codec/*.c)
add_library(codec SHARED ${sources})
target_compile_options(codec PRIVATE -ffp-contract=off)
target_link_libraries(codec PRIVATE posewire::codec m)

posewire_add_conformance_test(NAME conformance PLUGIN codec OPTIONS --cases 20)
posewire_add_conformance_test(NAME adapter COMMAND posewire::posewire serve OPTIONS --only rotation)
posewire_add_fuzzers(codec RUNS 1000)

# A codec that another tool has built, as Cargo would.
if(PREBUILT_CODEC)
  add_library(prebuilt STATIC IMPORTED)
  set_target_properties(prebuilt PROPERTIES IMPORTED_LOCATION ${PREBUILT_CODEC})
  posewire_add_fuzzers(prebuilt RUNS 100)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE posewire::reference)
add_test(NAME reference COMMAND game)
