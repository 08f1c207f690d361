file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(posewire_fuzz_harness STATIC ${sources})
add_library(posewire::fuzz_harness ALIAS posewire_fuzz_harness)
set_target_properties(posewire_fuzz_harness PROPERTIES EXPORT_NAME fuzz_harness
  UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(posewire_fuzz_harness PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  "$<BUILD_INTERFACE:$<TARGET_PROPERTY:posewire_runner,INCLUDE_DIRECTORIES>>")
target_link_libraries(posewire_fuzz_harness PUBLIC posewire::reference posewire::codec)

# Users' fuzzers link this archive alone, so it holds the objects of the libraries that it calls.
# Of the runner it calls only results/, so the linker never takes those that need pugixml.
target_sources(posewire_fuzz_harness PRIVATE
  $<TARGET_OBJECTS:posewire_base> $<TARGET_OBJECTS:posewire_suite> $<TARGET_OBJECTS:posewire_runner>)
if(POSEWIRE_FUZZING_ENGINE)
  # A service runs its fuzzers where there is no {fmt} or simdjson, and with another C++ library.
  foreach(part posewire_fuzz_harness posewire_base posewire_suite posewire_runner)
    target_compile_definitions(${part} PRIVATE FMT_HEADER_ONLY)
  endforeach()
  target_compile_definitions(posewire_fuzz_harness PRIVATE POSEWIRE_FUZZ_READS_NO_JSON)
  target_link_libraries(posewire_fuzz_harness PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
else()
  # Once installed, it links the copies that it was built with, whichever the user has.
  set(copies ${CMAKE_INSTALL_LIBDIR}/posewire)
  foreach(library fmt::fmt simdjson::simdjson)
    get_target_property(file ${library} LOCATION)
    cmake_path(GET file FILENAME name)
    target_link_libraries(posewire_fuzz_harness PUBLIC
      $<BUILD_INTERFACE:${library}> $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${copies}/${name}>)
  endforeach()
  get_target_property(type simdjson::simdjson TYPE)
  if(POSEWIRE_INSTALL AND type STREQUAL "SHARED_LIBRARY")
    install(IMPORTED_RUNTIME_ARTIFACTS simdjson::simdjson LIBRARY DESTINATION ${copies})
  elseif(POSEWIRE_INSTALL)
    install(FILES $<TARGET_FILE:simdjson::simdjson> DESTINATION ${copies})
  endif()
endif()
target_link_libraries(posewire_fuzz_harness PUBLIC pthread ${CMAKE_DL_LIBS})

if(PROJECT_IS_TOP_LEVEL)
  include(AdapterFuzzer.cmake)
endif()
if(NOT POSEWIRE_BUILD_TESTS)
  return()
endif()

# Our own targets pit the C example against the reference.
posewire_add_fuzzers(example_codec PREFIX fuzz RUNS 10000)

posewire_fuzzing_flags(compile flags)
file(GLOB parsers CONFIGURE_DEPENDS parsers/*.cpp)
add_executable(fuzz_parsers parser_main.cpp ${parsers})
set_target_properties(fuzz_parsers PROPERTIES UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(fuzz_parsers PRIVATE
  posewire_fuzz_reference posewire_fuzz_harness posewire_cli ${flags})
foreach(source IN LISTS parsers)
  cmake_path(GET source STEM parser)
  add_custom_command(TARGET fuzz_parsers POST_BUILD WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    COMMAND ${CMAKE_COMMAND} -E create_symlink fuzz_parsers fuzz_${parser})
  set(kept "")
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${parser})
    set(kept ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${parser})
  endif()
  posewire_register_fuzzer(fuzz_${parser} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fuzz_${parser} 3000 ${kept})
endforeach()
