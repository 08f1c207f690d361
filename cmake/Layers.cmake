# The folders of conformance/, and the few large units in which they are compiled. A unit for each
# folder takes half as long again, parsing the same headers and making the same templates.

function(posewire_add_units)
  foreach(unit IN LISTS ARGN)
    set(target posewire_${unit})
    add_library(${target} OBJECT)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_MODE GROUP)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE posewire::reference posewire::codec fmt::fmt)
    set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)  # need not wait for those
    if(POSEWIRE_SANITISE)  # for the parsers' fuzzers; tracing comparisons would slow the tests too much
      target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
    endif()
    target_sources(posewire_suite PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
endfunction()

# Adds the folder `name` to `unit`. The build fails if it includes a folder that is added after it.
#   SOURCES    globs, if they are not *.cpp
#   APART      files that need a library which other people's fuzzers must not have to link
#   ALONE      files with a large header
#   COLD       files that go in the unit `cold` instead
#   LIBRARIES  targets
#   EMBED      globs, from the project's root, of files that embedded() gives
function(posewire_add_layer name unit)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;APART;ALONE;COLD;LIBRARIES;EMBED")
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  if(NOT arg_SOURCES)
    set(arg_SOURCES *.cpp)
  endif()
  foreach(files SOURCES APART ALONE COLD)
    list(TRANSFORM arg_${files} PREPEND ${folder}/)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.hpp)

  set_property(GLOBAL APPEND PROPERTY POSEWIRE_LAYERS ${name})
  get_property(layers GLOBAL PROPERTY POSEWIRE_LAYERS)
  list(JOIN layers "," allowed)
  add_custom_command(OUTPUT ${name}.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DALLOWED=${allowed}
      -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked
    DEPENDS ${sources} ${headers} COMMENT "" VERBATIM)

  set_property(SOURCE ${sources} PROPERTY UNITY_GROUP main)
  set_property(SOURCE ${arg_APART} PROPERTY UNITY_GROUP apart)
  set_property(SOURCE ${arg_ALONE} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  list(REMOVE_ITEM sources ${folder}/main.cpp ${arg_COLD})
  target_sources(posewire_${unit} PRIVATE ${sources} ${name}.checked)
  target_sources(posewire_cold PRIVATE ${arg_COLD})
  foreach(library IN LISTS arg_LIBRARIES)
    target_link_libraries(posewire_${unit} PRIVATE ${library})
    target_link_libraries(posewire_suite PRIVATE $<BUILD_INTERFACE:$<LINK_ONLY:${library}>>)
  endforeach()
  if(arg_EMBED)
    list(TRANSFORM arg_EMBED PREPEND ${PROJECT_SOURCE_DIR}/)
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
