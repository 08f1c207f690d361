include(CMakePackageConfigHelpers)

set(data ${CMAKE_INSTALL_DATADIR}/posewire)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/posewire)

# The component `program` is all that someone needs who links nothing of ours.
install(DIRECTORY spec vectors docs DESTINATION ${data} COMPONENT program)
install(FILES LICENSE README.md CONFORMANCE.md CHANGELOG.md DESTINATION ${data} COMPONENT program)
install(DIRECTORY conformance/kits/c/include/ TYPE INCLUDE COMPONENT program)

install(TARGETS posewire_reference posewire_codec EXPORT posewire_targets)
install(DIRECTORY reference/include/ TYPE INCLUDE)
install(FILES cmake/PosewireConformance.cmake DESTINATION ${data}/cmake)
# posewire_add_fuzzers() compiles these with the user's compiler.
install(FILES fuzz/PosewireFuzzers.cmake fuzz/codec_entry.c fuzz/replay_main.cpp
  fuzz/comparisons.cpp DESTINATION ${data}/fuzz)
install(DIRECTORY reference/src DESTINATION ${data}/reference)

if(POSEWIRE_BUILD_PROGRAM)
  install(TARGETS posewire EXPORT posewire_targets COMPONENT program)
  install(FILES conformance/runner/report/report.schema.json DESTINATION ${data} COMPONENT program)
endif()

set(private_libraries ${CMAKE_INSTALL_LIBDIR}/posewire)
if(TARGET posewire_fuzz_harness)
  install(TARGETS posewire_fuzz_harness EXPORT posewire_targets ARCHIVE DESTINATION ${private_libraries})
  get_target_property(fmt_type fmt::fmt TYPE)
  if(fmt_type STREQUAL "SHARED_LIBRARY")
    install(IMPORTED_RUNTIME_ARTIFACTS fmt::fmt LIBRARY DESTINATION ${private_libraries})
  else()
    install(FILES $<TARGET_FILE:fmt::fmt> DESTINATION ${private_libraries})
  endif()
endif()
if(TARGET posewire-fuzz)
  install(TARGETS posewire-fuzz)
endif()

# scripts/package.sh puts copies of the shared libraries there, so that the tree can be moved.
foreach(program posewire posewire-fuzz)
  if(TARGET ${program} AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    file(RELATIVE_PATH from_program /${CMAKE_INSTALL_BINDIR} /${private_libraries})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/${from_program})
    # An RPATH, unlike a RUNPATH, also serves the libraries that those libraries load.
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
  endif()
endforeach()

install(EXPORT posewire_targets NAMESPACE posewire:: DESTINATION ${package_folder} FILE posewireTargets.cmake)
configure_package_config_file(cmake/posewireConfig.cmake.in posewireConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS data)
write_basic_package_version_file(posewireConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/posewireConfig.cmake ${PROJECT_BINARY_DIR}/posewireConfigVersion.cmake
  DESTINATION ${package_folder})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The posewire maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
