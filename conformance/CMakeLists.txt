include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)

# Everything but the command line, for the program, the tests and the fuzzers.
add_library(posewire_suite STATIC)
set_target_properties(posewire_suite PROPERTIES EXPORT_NAME internal_suite)
target_include_directories(posewire_suite PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(posewire_suite
  PUBLIC posewire::reference posewire::codec $<BUILD_INTERFACE:fmt::fmt>)

# From the bottom up: a folder may include only itself and those before it.
set(layers "")
foreach(layer platform support protocol rules subject cases judges properties mutants vectors
    results diagnosis score run report inspect trace motion fit starter cli)
  list(APPEND layers ${layer})
  add_subdirectory(${layer})
endforeach()
posewire_embed_files()
posewire_for_windows(posewire)

if(POSEWIRE_BUILD_TESTS)
  add_subdirectory(tests)
  if(NOT WIN32)  # it forks
    add_subdirectory(bench)
  endif()
endif()
