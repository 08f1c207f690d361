# posewire_add_fuzzers(target [LEVEL behaviour|wire|exact] [ROLE decoder|encoder|both]
#                      [TABLE table | REGISTRY file] [BUDGET bytes] [KNOWN_FAILURES file]
#                      [RUNS n] [PREFIX name])
#
# Builds the differential fuzzers against a library that defines posewire_codec_entry(), and
# registers them with CTest. The library's sources are compiled again with instrumentation, so the
# library itself is left as it is. docs/fuzzing.md has the details.

# Run as a script, this writes OUTPUT: a header of facts about the codec's OBJECTS and BINARIES. The
# objects count as one, since a file of tables has no coverage to report.
if(CMAKE_SCRIPT_MODE_FILE)
  macro(look_into name)
    set(symbols "")
    foreach(binary ${ARGN})
      file(STRINGS ${binary} found REGEX "__sanitizer_cov_|__afl_")
      list(APPEND symbols ${found})
    endforeach()
    if(NOT symbols)
      list(APPEND blind ${name})
    endif()
  endmacro()
  if(OBJECTS)
    look_into("the codec's own sources" ${OBJECTS})
  endif()
  foreach(library IN LISTS BINARIES)
    cmake_path(GET library FILENAME name)
    look_into(${name} ${library})
  endforeach()
  list(JOIN blind ", " blind)
  if(blind)
    message("posewire: warning: there is no coverage instrumentation in ${blind}")
  endif()
  file(WRITE ${OUTPUT} "#define POSEWIRE_FUZZ_BLIND \"${blind}\"\n")
  return()
endif()

set_property(GLOBAL PROPERTY POSEWIRE_FUZZ_DIR ${CMAKE_CURRENT_LIST_DIR})
set(POSEWIRE_FUZZING_ENGINE "$ENV{LIB_FUZZING_ENGINE}" CACHE STRING
  "What fuzzers link in place of libFuzzer; with it, the compiler's flags are the caller's alone")

# What the codec is compiled with, and what a fuzzer links. With no engine, both are empty.
function(posewire_fuzzing_flags compile link)
  set(${compile} "" PARENT_SCOPE)
  separate_arguments(engine NATIVE_COMMAND "${POSEWIRE_FUZZING_ENGINE}")
  set(${link} ${engine} PARENT_SCOPE)
  if(engine OR (PROJECT_NAME STREQUAL "posewire" AND NOT POSEWIRE_SANITISE))
    return()
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  get_directory_property(options COMPILE_OPTIONS)
  set(given "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_C_FLAGS_${type}} ${CMAKE_CXX_FLAGS_${type}} ${options}")
  set(flags -fsanitize=fuzzer)
  string(REGEX MATCHALL "-fsanitize=[a-z,-]+" theirs "${given}")
  if(NOT theirs MATCHES "address|memory|thread|undefined|leak")
    list(APPEND flags -fsanitize=address,undefined -fno-sanitize-recover=all)
  endif()
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_LINK_OPTIONS ${flags})
  check_cxx_source_compiles("extern \"C\" int LLVMFuzzerTestOneInput() { return 0; }"
    POSEWIRE_HAS_LIBFUZZER)
  if(POSEWIRE_HAS_LIBFUZZER)
    set(${link} ${flags} ${theirs} PARENT_SCOPE)
    if(NOT given MATCHES "(^|[ ;])-O")
      list(APPEND flags -O1)
    endif()
    set(${compile} ${flags} -g PARENT_SCOPE)
  endif()
endfunction()

# The files of `targets` and of all the targets that they link.
function(posewire_linked_binaries result)
  set(waiting ${ARGN})
  set(seen "")
  set(binaries "")
  while(NOT waiting STREQUAL "")
    list(POP_FRONT waiting each)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" each "${each}")
    if(TARGET "${each}" AND NOT each IN_LIST seen)
      list(APPEND seen ${each})
      get_target_property(type ${each} TYPE)
      if(type MATCHES "^(STATIC|SHARED|UNKNOWN)_LIBRARY$")
        list(APPEND binaries $<TARGET_FILE:${each}>)
      endif()
      get_property(more TARGET ${each} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND waiting ${more})
    elseif(IS_ABSOLUTE "${each}" AND NOT each MATCHES "\\$<")
      list(APPEND binaries ${each})
    endif()
    set(waiting "${waiting}")
  endwhile()
  set(${result} ${binaries} PARENT_SCOPE)
endfunction()

# posewire_add_cargo_codec(target path/to/Cargo.toml)
#
# Has Cargo build the crate's static library with coverage, as a target for posewire_add_fuzzers.
function(posewire_add_cargo_codec target manifest)
  find_program(POSEWIRE_CARGO cargo REQUIRED)
  cmake_path(ABSOLUTE_PATH manifest)
  execute_process(COMMAND ${POSEWIRE_CARGO} -vV OUTPUT_VARIABLE about COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "host: ([^\n]+)" host "${about}")
  set(host ${CMAKE_MATCH_1})
  execute_process(COMMAND ${POSEWIRE_CARGO} read-manifest --manifest-path ${manifest}
    OUTPUT_VARIABLE package COMMAND_ERROR_IS_FATAL ANY)
  string(JSON name GET "${package}" targets 0 name)  # a library comes first
  string(REPLACE - _ name ${name})

  set(flags "$ENV{RUSTFLAGS} -Coverflow-checks -Cdebuginfo=line-tables-only")
  posewire_fuzzing_flags(compile link)
  if(link MATCHES "-fsanitize=fuzzer")
    string(APPEND flags " -Cpasses=sancov-module -Ccodegen-units=1")
    foreach(kind level=3 inline-8bit-counters pc-table trace-compares)
      string(APPEND flags " -Cllvm-args=-sanitizer-coverage-${kind}")
    endforeach()
  endif()
  # With --target, the flags stay away from build scripts, which have no libFuzzer to link.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_cargo)
  set(library ${folder}/${host}/release/lib${name}.a)
  add_custom_target(${target}_cargo_build
    COMMAND ${CMAKE_COMMAND} -E env RUSTFLAGS=${flags} ${POSEWIRE_CARGO} rustc --release --lib
      --crate-type staticlib --manifest-path ${manifest} --target ${host} --target-dir ${folder}
    BYPRODUCTS ${library} VERBATIM)
  add_library(${target} STATIC IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${library}
    INTERFACE_LINK_LIBRARIES "pthread;${CMAKE_DL_LIBS}")
  add_dependencies(${target} ${target}_cargo_build)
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

# An object library of the target's sources and settings, with the flags that follow in front.
function(posewire_compile_again copy target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  add_library(${copy} OBJECT)
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    endif()
    target_sources(${copy} PRIVATE ${source})
  endforeach()
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES
      C_STANDARD C_EXTENSIONS CXX_STANDARD CXX_EXTENSIONS)
    get_target_property(value ${target} ${property})
    if(NOT value MATCHES "NOTFOUND$")
      set_property(TARGET ${copy} PROPERTY ${property} ${value})
    endif()
  endforeach()
  get_target_property(libraries ${target} LINK_LIBRARIES)
  if(libraries)
    target_link_libraries(${copy} PUBLIC ${libraries})
  endif()
  target_compile_options(${copy} BEFORE PRIVATE ${ARGN})
endfunction()

function(posewire_add_fuzzers target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "LEVEL;ROLE;TABLE;REGISTRY;BUDGET;KNOWN_FAILURES;RUNS;PREFIX" "")
  if(NOT TARGET ${target} OR arg_UNPARSED_ARGUMENTS
      OR NOT "${arg_LEVEL}" MATCHES "^(behaviour|wire|exact|)$"
      OR NOT "${arg_ROLE}" MATCHES "^(decoder|encoder|both|)$" OR (arg_TABLE AND arg_REGISTRY))
    message(FATAL_ERROR "usage: posewire_add_fuzzers(target [LEVEL behaviour|wire|exact] "
      "[ROLE decoder|encoder|both] [TABLE table | REGISTRY file] [BUDGET bytes] "
      "[KNOWN_FAILURES file] [RUNS n] [PREFIX name])")
  endif()
  posewire_require(posewire::fuzz_harness posewire_add_fuzzers)
  foreach(pair "LEVEL;exact" "RUNS;20000" "PREFIX;${target}_fuzz")
    list(POP_FRONT pair key)
    if(NOT arg_${key})
      set(arg_${key} ${pair})
    endif()
  endforeach()
  posewire_judging_flags(own_flags)
  list(TRANSFORM own_flags REPLACE ".+" "\"\\0\"")
  list(JOIN own_flags "," own_flags)
  get_target_property(prebuilt posewire::fuzz_harness IMPORTED)
  if(prebuilt AND NOT APPLE AND CMAKE_CXX_FLAGS MATCHES "-stdlib=libc\\+\\+|-fsanitize=[a-z,-]*memory")
    message(FATAL_ERROR "With ${CMAKE_MATCH_0}, posewire has to be compiled with your flags too: "
      "use add_subdirectory or FetchContent in place of find_package.")
  endif()
  get_property(here GLOBAL PROPERTY POSEWIRE_FUZZ_DIR)
  posewire_fuzzing_flags(flags engine)
  set(main "")
  if(NOT engine)
    message(STATUS "posewire: this build has no libFuzzer, which needs Clang, so the fuzzers of "
      "${target} will only replay their corpora.")
    set(main ${here}/replay_main.cpp)
  endif()

  # The reference reports its coverage too, which leads the fuzzer to every rule. It is not under
  # test here, so it gets no sanitiser but the caller's.
  if(NOT TARGET posewire_fuzz_reference)
    file(GLOB reference_sources ${here}/../reference/src/*.cpp)
    add_library(posewire_fuzz_reference OBJECT ${reference_sources} ${main})
    set_target_properties(posewire_fuzz_reference PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(posewire_fuzz_reference PRIVATE posewire::reference)
    target_compile_options(posewire_fuzz_reference PRIVATE -O2 -fno-fast-math -ffp-contract=off)
    if(flags)
      target_compile_options(posewire_fuzz_reference PRIVATE
        -fsanitize-coverage=inline-8bit-counters,pc-table)
    endif()
  endif()

  set(codec ${target})
  set(sender_codec ${target})
  set(objects "")
  set(libraries ${target})
  get_target_property(imported ${target} IMPORTED)
  if(NOT imported)
    set(codec ${arg_PREFIX}_codec)
    set(sender_codec ${codec})
    posewire_compile_again(${codec} ${target} ${flags})
    if(flags)
      # Tracing comparisons helps to copy values into the input. A sender's input is only seeds.
      set(sender_codec ${arg_PREFIX}_sender_codec)
      posewire_compile_again(${sender_codec} ${target} ${flags} -fno-sanitize-coverage=trace-cmp)
    endif()
    set(objects $<TARGET_OBJECTS:${codec}>)
    get_target_property(libraries ${target} LINK_LIBRARIES)
  endif()

  posewire_linked_binaries(binaries ${libraries})
  if(NOT engine)
    set(objects "")
    set(binaries "")
  endif()
  set(facts ${CMAKE_CURRENT_BINARY_DIR}/${arg_PREFIX}_facts.h)
  add_custom_command(OUTPUT ${facts} DEPENDS ${objects} ${binaries} ${here}/PosewireFuzzers.cmake
    COMMAND ${CMAKE_COMMAND} "-DOBJECTS=${objects}" "-DBINARIES=${binaries}" -DOUTPUT=${facts}
      -P ${here}/PosewireFuzzers.cmake
    COMMENT "Looking for coverage instrumentation in ${target}" VERBATIM)
  add_custom_target(${arg_PREFIX}_facts DEPENDS ${facts})
  add_dependencies(${arg_PREFIX}_facts ${codec})

  set(comparisons "")
  if("-fsanitize=address,undefined" IN_LIST flags AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(comparisons ${arg_PREFIX}_comparisons)
    add_library(${comparisons} OBJECT ${here}/comparisons.cpp)
    target_compile_features(${comparisons} PRIVATE cxx_std_20)
    target_compile_options(${comparisons} PRIVATE -O2 -fno-sanitize=all -fno-sanitize-coverage=trace-cmp)
    foreach(kind cmp1 cmp4 cmp8 const_cmp1 const_cmp4 const_cmp8)
      target_link_options(${comparisons} INTERFACE LINKER:--wrap=__sanitizer_cov_trace_${kind})
    endforeach()
  endif()

  add_custom_target(${arg_PREFIX}_all)
  foreach(part record delta snapshot rotation identity selection sender lanes transform mixed)
    set(name ${arg_PREFIX}_${part})
    add_executable(${name} ${here}/codec_entry.c)
    add_dependencies(${name} ${arg_PREFIX}_facts)
    add_dependencies(${arg_PREFIX}_all ${name})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_compile_definitions(${name} PRIVATE
      POSEWIRE_FUZZ_TARGET="${part}" POSEWIRE_FUZZ_FLAGS=${own_flags}
      POSEWIRE_FUZZ_CODEC_FACTS="${facts}"
      POSEWIRE_FUZZ_FOR_SERVICE=$<BOOL:${POSEWIRE_FUZZING_ENGINE}>)
    set(linked ${codec})
    if(part STREQUAL "sender")
      set(linked ${sender_codec})
    endif()
    target_link_libraries(${name} PRIVATE
      ${linked} ${comparisons} posewire_fuzz_reference posewire::fuzz_harness ${engine})
    set(runs ${arg_RUNS})
    if(part MATCHES "snapshot|sender|mixed")  # each of their inputs is a whole connection
      math(EXPR runs "${runs} / 10")
    endif()
    set(kept "")
    if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${part})
      set(kept ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${part})
    endif()
    posewire_register_fuzzer(${name} ${name} ${runs} ${kept})
  endforeach()
endfunction()
