include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)

# Each list of folders goes from the bottom up.
posewire_add_library(base FOLDERS base/platform base/support base/html
  USES Threads::Threads ${CMAKE_DL_LIBS} simdjson::simdjson posewire_asio_library posewire_fast_float_library
    posewire_utf8_library posewire_xxhash_library)
posewire_add_library(suite ON base
  FOLDERS suite/protocol suite/rules suite/subject suite/adapter suite/cases suite/knobs
    suite/judges suite/vectors suite/properties)
posewire_add_library(runner ON suite
  FOLDERS runner/golden runner/mutants runner/results runner/diagnosis runner/score runner/run
    runner/report
  USES pugixml::pugixml)
posewire_add_library(tools ON suite FOLDERS tools/inspect tools/motion tools/fit tools/trace
  tools/live USES ZLIB::ZLIB)
target_link_libraries(posewire_tools PUBLIC posewire_glm_library)
posewire_add_library(cli ON runner tools FOLDERS cli/starter cli USES CLI11::CLI11)
target_link_libraries(posewire_suite PUBLIC posewire::codec)

target_precompile_headers(posewire_suite PRIVATE suite/common_headers.hpp)
foreach(library runner tools cli)
  target_precompile_headers(posewire_${library} REUSE_FROM posewire_suite)
endforeach()

if(WIN32)
  file(GLOB system_calls CONFIGURE_DEPENDS base/platform/windows/*.cpp)
  set_property(SOURCE base/platform/fork.cpp PROPERTY HEADER_FILE_ONLY ON)
else()
  file(GLOB system_calls CONFIGURE_DEPENDS base/platform/posix/*.cpp)
endif()
set_property(SOURCE ${system_calls} PROPERTY UNITY_GROUP platform)
target_sources(posewire_base PRIVATE ${system_calls})

# Each of these is the only file to include some large library's header.
set_property(SOURCE base/platform/socket.cpp base/support/json_reader.cpp cli/command.cpp
  PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

set(kits c/starter/* c/example/*.[ch] c/include/posewire/codec.h csharp/*.cs
  csharp/starter/Adapter.csproj python/*.py rust/*.rs rust/Cargo.toml typescript/*.ts
  typescript/*.json)
list(TRANSFORM kits PREPEND conformance/kits/)
posewire_embed(posewire_base ${kits} spec/*.md vectors/sweeps.json vectors/*.schema.json conformance/base/html/*.css
  conformance/tools/trace/*.js)

add_executable(posewire cli/main.cpp)
add_executable(posewire::posewire ALIAS posewire)
target_link_libraries(posewire PRIVATE posewire_cli)
posewire_for_windows(posewire)

if(POSEWIRE_BUILD_TESTS)
  add_subdirectory(tests)
  if(NOT WIN32)  # it forks
    add_subdirectory(bench)
  endif()
endif()
