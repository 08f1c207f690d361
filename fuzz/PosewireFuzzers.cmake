# posewire_add_fuzzers(target [LEVEL behaviour|wire|exact] [RUNS n] [PREFIX name])
#
# Builds the differential fuzzers against a library that defines posewire_codec_entry(), and
# registers them with CTest. The library's sources are compiled again with instrumentation, so the
# library itself is left as it is. docs/fuzzing.md has the details.

set_property(GLOBAL PROPERTY POSEWIRE_FUZZ_DIR ${CMAKE_CURRENT_LIST_DIR})

# Sets `result` to the flags for libFuzzer, or to nothing if this compiler has none.
function(posewire_find_libfuzzer result)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_QUIET ON)
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  set(CMAKE_REQUIRED_LINK_OPTIONS ${flags})
  check_cxx_source_compiles("extern \"C\" int LLVMFuzzerTestOneInput() { return 0; }"
    POSEWIRE_HAS_LIBFUZZER)
  if(NOT POSEWIRE_HAS_LIBFUZZER OR (PROJECT_NAME STREQUAL "posewire" AND NOT POSEWIRE_SANITISE))
    set(flags "")
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# One test writes the seeds; the next fuzzes from them, or only replays them without libFuzzer.
function(posewire_register_fuzzer name program runs)
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  add_test(NAME ${name}.seeds COMMAND ${program} --write-seeds=${corpus})
  add_test(NAME ${name} COMMAND ${program} -runs=${runs} -seed=1 -len_control=0 -timeout=20
    -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/ ${corpus} ${ARGN})
  set_tests_properties(${name}.seeds PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})
  # Not by exit status: libFuzzer uses most of them for findings.
  set_tests_properties(${name} ${name}.seeds PROPERTIES LABELS fuzz
    SKIP_REGULAR_EXPRESSION "posewire: skipped:")
endfunction()

function(posewire_add_fuzzers target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LEVEL;RUNS;PREFIX" "")
  if(NOT TARGET ${target} OR arg_UNPARSED_ARGUMENTS
      OR NOT "${arg_LEVEL}" MATCHES "^(behaviour|wire|exact|)$")
    message(FATAL_ERROR
      "usage: posewire_add_fuzzers(target [LEVEL behaviour|wire|exact] [RUNS n] [PREFIX name])")
  endif()
  if(NOT TARGET posewire::fuzz_harness)
    message(FATAL_ERROR "posewire_add_fuzzers needs the posewire program's libraries, which were "
      "not built; an earlier message says what they lack.")
  endif()
  foreach(pair "LEVEL;exact" "RUNS;20000" "PREFIX;${target}_fuzz")
    list(POP_FRONT pair key)
    if(NOT arg_${key})
      set(arg_${key} ${pair})
    endif()
  endforeach()
  find_package(fmt REQUIRED)
  get_property(here GLOBAL PROPERTY POSEWIRE_FUZZ_DIR)
  posewire_find_libfuzzer(flags)
  set(main "")
  if(NOT flags)
    message(STATUS "posewire: this build has no libFuzzer, which needs Clang, so the fuzzers of "
      "${target} will only replay their corpora.")
    set(main ${here}/replay_main.cpp)
  endif()

  # The reference is instrumented too: its coverage leads the fuzzer to every rule.
  if(NOT TARGET posewire_fuzz_reference)
    file(GLOB reference_sources ${here}/../reference/src/*.cpp)
    add_library(posewire_fuzz_reference OBJECT ${reference_sources} ${main})
    set_target_properties(posewire_fuzz_reference PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(posewire_fuzz_reference PRIVATE posewire::reference)
    target_compile_options(posewire_fuzz_reference PRIVATE ${flags} -O1 -fno-fast-math -ffp-contract=off)
  endif()

  set(codec ${target})
  get_target_property(imported ${target} IMPORTED)
  if(NOT imported)
    set(codec ${arg_PREFIX}_codec)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    add_library(${codec} OBJECT)
    foreach(source IN LISTS sources)
      if(NOT source MATCHES "^\\$<")
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
      endif()
      target_sources(${codec} PRIVATE ${source})
    endforeach()
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES
        C_STANDARD C_EXTENSIONS CXX_STANDARD CXX_EXTENSIONS)
      get_target_property(value ${target} ${property})
      if(NOT value MATCHES "NOTFOUND$")
        set_property(TARGET ${codec} PROPERTY ${property} ${value})
      endif()
    endforeach()
    get_target_property(libraries ${target} LINK_LIBRARIES)
    if(libraries)
      target_link_libraries(${codec} PUBLIC ${libraries})
    endif()
    target_compile_options(${codec} PRIVATE ${flags} -g)
  endif()

  foreach(part record delta snapshot rotation identity selection sender)
    set(name ${arg_PREFIX}_${part})
    add_executable(${name} ${here}/codec_entry.c)
    target_compile_definitions(${name} PRIVATE
      POSEWIRE_FUZZ_TARGET="${part}" POSEWIRE_FUZZ_LEVEL="${arg_LEVEL}")
    target_link_libraries(${name} PRIVATE
      ${codec} posewire_fuzz_reference posewire::fuzz_harness fmt::fmt)
    target_link_options(${name} PRIVATE ${flags})
    set(runs ${arg_RUNS})
    if(part MATCHES "snapshot|sender")  # each of their inputs is a whole connection
      math(EXPR runs "${runs} / 10")
    endif()
    set(kept "")
    if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${part})
      set(kept ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${part})
    endif()
    posewire_register_fuzzer(${name} ${name} ${runs} ${kept})
  endforeach()
endfunction()
