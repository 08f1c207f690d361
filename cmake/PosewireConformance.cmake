# posewire_add_conformance_test(NAME name
#                               COMMAND adapter [argument...] | PLUGIN library
#                               [ROLE decoder|encoder|both] [TABLE table | REGISTRY file]
#                               [OPTIONS option-of-posewire-check...])
#
# Registers `posewire check` with CTest. The adapter or library may be a target or a path.
function(posewire_add_conformance_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;PLUGIN;ROLE;TABLE;REGISTRY" "COMMAND;OPTIONS")
  if(NOT arg_NAME OR arg_UNPARSED_ARGUMENTS OR (arg_COMMAND AND arg_PLUGIN)
      OR NOT (arg_COMMAND OR arg_PLUGIN))
    message(FATAL_ERROR "usage: posewire_add_conformance_test(NAME name "
      "COMMAND adapter [argument...] | PLUGIN library [ROLE role] "
      "[TABLE table | REGISTRY file] [OPTIONS option...])")
  endif()
  if(NOT TARGET posewire::posewire)
    message(FATAL_ERROR "posewire_add_conformance_test needs the posewire program, which was "
      "not built; an earlier message says what it lacks.")
  endif()

  if(arg_REGISTRY)
    cmake_path(ABSOLUTE_PATH arg_REGISTRY)
  endif()
  foreach(key ROLE TABLE REGISTRY)
    string(TOLOWER ${key} flag)
    if(arg_${key})
      list(APPEND arg_OPTIONS --${flag} ${arg_${key}})
    endif()
  endforeach()

  set(subject ${arg_COMMAND} ${arg_PLUGIN})
  list(POP_FRONT subject file)
  if(TARGET ${file})
    set(file $<TARGET_FILE:${file}>)
  endif()
  set(lead --)
  if(arg_PLUGIN)
    set(lead --plugin)
  endif()
  add_test(NAME ${arg_NAME}
    COMMAND posewire::posewire check ${arg_OPTIONS} ${lead} ${file} ${subject})
endfunction()
