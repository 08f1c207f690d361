# How a library of conformance/ is made from its folders.

# Adds `folders` to `target`, from the bottom up: the build fails if one includes a later one.
#
# Each folder is compiled as one unit. Compiled file by file, most of the time goes on reading the
# same headers and making the same templates again, and the first build is three times as long.
function(posewire_add_folders target)
  get_property(beneath TARGET ${target} PROPERTY POSEWIRE_FOLDERS)
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    list(APPEND beneath ${name})
    list(JOIN beneath "," allowed)
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${path})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.hpp)
    add_custom_command(OUTPUT ${name}.checked
      COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DALLOWED=${allowed}
        -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake
      COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked
      DEPENDS ${sources} ${headers} COMMENT "Checking the includes of ${name}/" VERBATIM)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    set_property(SOURCE ${sources} PROPERTY UNITY_GROUP ${name})
    target_sources(${target} PRIVATE ${sources} ${name}.checked)
  endforeach()
  set_property(TARGET ${target} PROPERTY POSEWIRE_FOLDERS ${beneath})
endfunction()

# posewire_add_library(name [ON library...] FOLDERS folder... [USES target...])
# It may include the folders of the libraries that it is ON. USES are other people's libraries.
function(posewire_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ON;FOLDERS;USES")
  set(target posewire_${name})
  add_library(${target} STATIC)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_MODE GROUP
    OPTIMIZE_DEPENDENCIES ON)
  target_include_directories(${target} PUBLIC
    ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  target_link_libraries(${target} PUBLIC posewire::reference fmt::fmt PRIVATE ${arg_USES})
  foreach(lower IN LISTS arg_ON)
    target_link_libraries(${target} PUBLIC posewire_${lower})
    get_property(folders TARGET posewire_${lower} PROPERTY POSEWIRE_FOLDERS)
    set_property(TARGET ${target} APPEND PROPERTY POSEWIRE_FOLDERS ${folders})
  endforeach()
  if(POSEWIRE_SANITISE)  # for the parsers' fuzzers; tracing comparisons would slow the tests too much
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
  posewire_add_folders(${target} ${arg_FOLDERS})
endfunction()

# Builds the files that match these globs, from the project's root, into `target` for embedded().
function(posewire_embed target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${globs})
  list(JOIN files "," file_list)
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  add_custom_command(OUTPUT embedded_files.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${file_list}
      -DOUTPUT=embedded_files.cpp -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding the specification, the sweep digests and the kits" VERBATIM)
  target_sources(${target} PRIVATE embedded_files.cpp)
endfunction()
