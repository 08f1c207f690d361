include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)

# Everything but main(), for the program, the tests and the fuzzers.
add_library(posewire_suite STATIC)
set_target_properties(posewire_suite PROPERTIES EXPORT_NAME internal_suite)
target_include_directories(posewire_suite PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(posewire_suite
  PUBLIC posewire::reference posewire::codec $<BUILD_INTERFACE:fmt::fmt>)

# Other people's fuzzers link `core` and `system`. Little time is spent in `cold`.
set(units core analysis system cold)
posewire_add_units(${units})
target_compile_options(posewire_cold PRIVATE ${POSEWIRE_QUICK_TO_BUILD})

# From the bottom up: a folder may include only itself and those before it.
if(WIN32)
  posewire_add_layer(platform system SOURCES error_tail.cpp windows/*.cpp LIBRARIES Threads::Threads)
else()
  posewire_add_layer(platform system SOURCES *.cpp posix/*.cpp
    LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
endif()
posewire_add_layer(support core APART json_reader.cpp
  LIBRARIES simdjson::simdjson posewire_fast_float_library posewire_utf8_library posewire_xxhash_library)
posewire_add_layer(protocol core APART from_json.cpp server.cpp)
posewire_add_layer(rules core)
posewire_add_layer(subject core
  APART adapter.cpp conversation.cpp error_output.cpp plugin.cpp reply_stream.cpp)
posewire_add_layer(cases core)
posewire_add_layer(judges core)
posewire_add_layer(properties core)
posewire_add_layer(mutants cold)
posewire_add_layer(vectors core COLD coverage.cpp sweep_digests.cpp verify.cpp
  EMBED vectors/sweeps.json)
posewire_add_layer(results cold)
posewire_add_layer(diagnosis cold)
posewire_add_layer(score cold)
posewire_add_layer(run cold)
posewire_add_layer(report cold LIBRARIES pugixml::pugixml EMBED conformance/report/page.css)
posewire_add_layer(inspect cold EMBED spec/*.md)
posewire_add_layer(trace analysis ALONE capture.cpp LIBRARIES posewire_pcap_library)
posewire_add_layer(motion cold ALONE gltf_library.cpp LIBRARIES posewire_gltf_library)
posewire_add_layer(fit analysis)
set(kits
  c/starter/* c/example/*.[ch] c/include/posewire/codec.h csharp/*.cs csharp/starter/Adapter.csproj
  python/*.py rust/*.rs rust/Cargo.toml typescript/*.ts typescript/*.json)
list(TRANSFORM kits PREPEND conformance/kits/)
posewire_add_layer(starter cold EMBED ${kits})
posewire_add_layer(cli cold ALONE command.cpp LIBRARIES posewire_cli11_library)
posewire_embed_files()

# The linker keeps the first copy of each template, so the optimised units come first.
list(TRANSFORM units REPLACE ".+" "$<TARGET_OBJECTS:posewire_\\0>" OUTPUT_VARIABLE objects)
add_executable(posewire cli/main.cpp ${objects})
add_executable(posewire::posewire ALIAS posewire)
target_link_libraries(posewire PRIVATE posewire_suite)
posewire_for_windows(posewire)

if(POSEWIRE_BUILD_TESTS)
  add_executable(posewire-search vectors/tools/search.cpp)
  target_link_libraries(posewire-search PRIVATE posewire_suite)
  add_subdirectory(tests)
  if(NOT WIN32)  # it forks
    add_subdirectory(bench)
  endif()
endif()
