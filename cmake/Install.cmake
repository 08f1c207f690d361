include(CMakePackageConfigHelpers)

set(data ${CMAKE_INSTALL_DATADIR}/posewire)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/posewire)

install(TARGETS posewire_reference posewire_codec EXPORT posewire_targets)
install(DIRECTORY reference/include/ conformance/kits/c/include/ TYPE INCLUDE)
install(DIRECTORY spec DESTINATION ${data})
install(DIRECTORY vectors DESTINATION ${data})
install(FILES LICENSE README.md CONFORMANCE.md DESTINATION ${data})
install(DIRECTORY docs DESTINATION ${data})
install(FILES cmake/PosewireConformance.cmake DESTINATION ${data}/cmake)
# posewire_add_fuzzers() compiles these with the user's compiler.
install(FILES fuzz/PosewireFuzzers.cmake fuzz/codec_entry.c fuzz/replay_main.cpp DESTINATION ${data}/fuzz)
install(DIRECTORY reference/src DESTINATION ${data}/reference)

if(POSEWIRE_BUILD_PROGRAM)
  set(private_libraries ${CMAKE_INSTALL_LIBDIR}/posewire)
  set(programs posewire)
  if(TARGET posewire-fuzz)
    list(APPEND programs posewire-fuzz)
    install(TARGETS posewire-fuzz)
  endif()
  install(TARGETS posewire EXPORT posewire_targets)
  install(TARGETS posewire_suite posewire_fuzz_harness EXPORT posewire_targets
    ARCHIVE DESTINATION ${private_libraries})
  install(FILES conformance/report/report.schema.json DESTINATION ${data})

  # With its own copies of these two, the program runs wherever the tree is moved.
  install(IMPORTED_RUNTIME_ARTIFACTS fmt::fmt simdjson::simdjson LIBRARY DESTINATION ${private_libraries})
  file(RELATIVE_PATH from_program /${CMAKE_INSTALL_BINDIR} /${private_libraries})
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/${from_program})
  foreach(package fmt simdjson)
    file(GLOB notice /usr/share/doc/lib${package}-dev/copyright)
    if(notice)
      file(REAL_PATH ${notice} notice)
      install(FILES ${notice} DESTINATION ${data}/licences RENAME ${package})
    endif()
  endforeach()
endif()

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
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libfmt-dev)
include(CPack)
