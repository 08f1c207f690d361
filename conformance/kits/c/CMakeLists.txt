add_library(posewire_codec INTERFACE)
add_library(posewire::codec ALIAS posewire_codec)
set_target_properties(posewire_codec PROPERTIES EXPORT_NAME codec)
target_include_directories(posewire_codec INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(PROJECT_IS_TOP_LEVEL AND POSEWIRE_BUILD_PROGRAM)
  file(GLOB sources CONFIGURE_DEPENDS example/*.c)
  add_library(example_codec MODULE ${sources})
  list(FILTER sources EXCLUDE REGEX "/plugin\\.c$")
  add_library(example_codec_hook MODULE example_hook.c ${sources})
  foreach(codec example_codec example_codec_hook)
    set_target_properties(${codec} PROPERTIES C_STANDARD 99 C_VISIBILITY_PRESET hidden)
    target_link_libraries(${codec} PRIVATE posewire::codec $<$<NOT:$<BOOL:${MSVC}>>:m>)
  endforeach()
endif()
