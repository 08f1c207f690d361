file(GLOB embedded_files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/spec/*.md ${PROJECT_SOURCE_DIR}/vectors/sweeps.json report/page.css
  kits/c/starter/* kits/c/include/posewire/codec.h
  kits/csharp/*.cs kits/csharp/nuget.config kits/csharp/starter/*.cs*
  kits/python/posewire_adapter.py kits/python/starter_adapter.py)
list(JOIN embedded_files "," embedded_list)
list(TRANSFORM embedded_files PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${embedded_list}
    -DOUTPUT=embedded_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${embedded_files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  COMMENT "Embedding the specification, the sweep digests and the kits" VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

# Everything but the command line, for the program, the tests and the fuzzers.
file(GLOB sources CONFIGURE_DEPENDS
  support/*.cpp protocol/*.cpp subject/*.cpp cases/*.cpp checks/*.cpp mutants/*.cpp
  diagnosis/*.cpp report/*.cpp run/*.cpp inspect/*.cpp motion/*.cpp ../vectors/generator/*.cpp)
list(FILTER sources EXCLUDE REGEX "generator/(search|standalone)\\.cpp$")
add_library(posewire_suite STATIC ${sources} embedded_files.cpp)
set_target_properties(posewire_suite PROPERTIES EXPORT_NAME internal_suite)
target_include_directories(posewire_suite PRIVATE ${XXHASH_INCLUDE_DIR}
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/vectors>")
target_link_libraries(posewire_suite
  PUBLIC posewire::reference posewire::codec $<BUILD_INTERFACE:fmt::fmt>
  PRIVATE "$<BUILD_INTERFACE:simdjson::simdjson;rapidcheck;Threads::Threads;${CMAKE_DL_LIBS}>")

# Each folder is compiled as one unit, which halves the build. The exceptions keep simdjson and
# RapidCheck out of what other people's fuzzers link.
set_target_properties(posewire_suite PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_MODE GROUP)
set(apart "(json_reader|from_json|server|digest|run/properties|c_codec|guarded_memory|subject/subject)\\.cpp$")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  if(group STREQUAL "checks" AND source MATCHES "propert|round_trip")
    set(group properties)
  endif()
  if(NOT source MATCHES ${apart})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()

if(POSEWIRE_SANITISE)  # for the parsers' fuzzers; tracing comparisons would slow the tests too much
  target_compile_options(posewire_suite PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(posewire ${cli_sources})
add_executable(posewire::posewire ALIAS posewire)
set_target_properties(posewire PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(cli/command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(POSEWIRE_SANITISE)  # no time is spent here, and optimising it is slow
  target_compile_options(posewire PRIVATE -O0)
endif()
target_link_libraries(posewire PRIVATE posewire_suite CLI11::CLI11)

if(POSEWIRE_BUILD_TESTS)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
