file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(posewire_fuzz_harness STATIC ${sources})
add_library(posewire::fuzz_harness ALIAS posewire_fuzz_harness)
set_target_properties(posewire_fuzz_harness PROPERTIES EXPORT_NAME fuzz_harness
  UNITY_BUILD ${POSEWIRE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(posewire_fuzz_harness PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(posewire_fuzz_harness PUBLIC posewire_suite)

if(PROJECT_IS_TOP_LEVEL)
  include(AdapterFuzzer.cmake)
endif()
if(NOT POSEWIRE_BUILD_TESTS)
  return()
endif()

# Our own targets pit the C example against the reference.
posewire_add_fuzzers(example_codec PREFIX fuzz RUNS 10000)

posewire_find_libfuzzer(flags)
add_executable(fuzz_parsers parser_fuzzers.cpp)
target_link_libraries(fuzz_parsers PRIVATE posewire_fuzz_harness posewire_fuzz_reference)
target_link_options(fuzz_parsers PRIVATE ${flags})
foreach(parser table_text pasted_hex replies requests recording known_failures report clip)
  add_custom_command(TARGET fuzz_parsers POST_BUILD WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    COMMAND ${CMAKE_COMMAND} -E create_symlink fuzz_parsers fuzz_${parser})
  set(kept "")
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${parser})
    set(kept ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${parser})
  endif()
  posewire_register_fuzzer(fuzz_${parser} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fuzz_${parser} 3000 ${kept})
endforeach()
