# The folders of conformance/. `layers` lists the current one and those that it may include.

# Parsing the same headers for every folder took GCC a seventh of the first build.
if(PROJECT_IS_TOP_LEVEL AND POSEWIRE_UNITY AND CMAKE_BUILD_TYPE STREQUAL "Release"
    AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CROSSCOMPILING)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  foreach(headers posewire_headers posewire_cold_headers)  # each fits only its own flags
    add_library(${headers} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    target_include_directories(${headers} PRIVATE ${PROJECT_SOURCE_DIR}/conformance)
    target_link_libraries(${headers} PRIVATE posewire::reference fmt::fmt)
    target_precompile_headers(${headers} PRIVATE <algorithm> <cmath> <deque> <filesystem>
      <fmt/format.h> <functional> <map> <set> <protocol/message.hpp>)
  endforeach()
  target_compile_options(posewire_cold_headers PRIVATE ${POSEWIRE_QUICK_TO_BUILD})
endif()

# Compiles the folder's sources into `target` as one unit, which halves the build, and fails if one
# includes a folder that is not beneath it. The files named after it make a second unit.
function(posewire_compile_layer target)
  if(NOT arg_SOURCES)
    set(arg_SOURCES *.cpp)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  file(GLOB headers CONFIGURE_DEPENDS *.hpp)
  list(JOIN layers "," allowed)
  add_custom_command(OUTPUT includes.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DALLOWED=${allowed}
      -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${sources} ${headers} COMMENT "" VERBATIM)
  target_sources(${target} PRIVATE ${sources} includes.checked)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/conformance)
  target_link_libraries(${target} PRIVATE posewire::reference posewire::codec fmt::fmt ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP main)
  set(headers posewire_headers)
  if(arg_COLD)
    target_compile_options(${target} PRIVATE ${POSEWIRE_QUICK_TO_BUILD})
    set(headers posewire_cold_headers)
  endif()
  if(TARGET ${headers} AND protocol IN_LIST layers)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
  if(ARGN)
    set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP apart)
  endif()
endfunction()

# posewire_add_layer([COLD] [SOURCES glob...] [APART file...] [LIBRARIES target...] [EMBED glob...])
#   COLD   little time is spent in it, so it is built quickly rather than optimised
#   SOURCES  if they are not *.cpp
#   APART  has a large header, or needs a library that other people's fuzzers must not have to link
#   EMBED  files that embedded() gives
function(posewire_add_layer)
  cmake_parse_arguments(PARSE_ARGV 0 arg "COLD" "" "SOURCES;APART;LIBRARIES;EMBED")
  list(GET layers -1 name)
  set(target posewire_${name})
  add_library(${target} OBJECT)
  posewire_compile_layer(${target} ${arg_APART})
  if(POSEWIRE_SANITISE)  # for the parsers' fuzzers; tracing comparisons would slow the tests too much
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
  target_sources(posewire_suite PRIVATE $<TARGET_OBJECTS:${target}>)
  foreach(library IN LISTS arg_LIBRARIES)
    target_link_libraries(posewire_suite PRIVATE $<BUILD_INTERFACE:$<LINK_ONLY:${library}>>)
  endforeach()
  if(arg_EMBED)
    file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${arg_EMBED})
    set_property(GLOBAL APPEND PROPERTY POSEWIRE_EMBEDDED ${files})
  endif()
endfunction()

function(posewire_embed_files)
  set(output embedded_files.cpp)
  get_property(files GLOBAL PROPERTY POSEWIRE_EMBEDDED)
  list(JOIN files "," file_list)
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${file_list}
      -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding the specification, the sweep digests and the kits" VERBATIM)
  add_library(posewire_embedded OBJECT ${output})
  target_include_directories(posewire_embedded PRIVATE ${PROJECT_SOURCE_DIR}/conformance)
  target_sources(posewire_suite PRIVATE $<TARGET_OBJECTS:posewire_embedded>)
endfunction()
