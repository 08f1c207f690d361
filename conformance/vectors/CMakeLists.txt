posewire_add_layer(COLD APART coverage.cpp sweep_digests.cpp verify.cpp
  EMBED ${PROJECT_SOURCE_DIR}/vectors/sweeps.json)

if(POSEWIRE_BUILD_TESTS)
  add_executable(posewire-search tools/search.cpp)
  target_link_libraries(posewire-search PRIVATE posewire_suite)
endif()
