file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(posewire_reference STATIC ${sources})
add_library(posewire::reference ALIAS posewire_reference)
set_target_properties(posewire_reference PROPERTIES EXPORT_NAME reference)
target_compile_features(posewire_reference PUBLIC cxx_std_20)
target_include_directories(posewire_reference PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# One translation unit lets the compiler inline across chapters, so the code can stay simple.
set_target_properties(posewire_reference PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(POSEWIRE_BUILD_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS tests/*.cpp)
  posewire_add_tests(reference_tests SOURCES ${tests} LIBRARIES posewire::reference)
endif()
