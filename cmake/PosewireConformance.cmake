# posewire_add_conformance_test(NAME name
#                               COMMAND adapter [argument...] | PLUGIN library
#                               [OPTIONS option-of-posewire-check...])
#
# Registers `posewire check` with CTest. The adapter or library may be a target or a path.
function(posewire_add_conformance_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;PLUGIN" "COMMAND;OPTIONS")
  if(NOT arg_NAME OR arg_UNPARSED_ARGUMENTS OR (arg_COMMAND AND arg_PLUGIN)
      OR NOT (arg_COMMAND OR arg_PLUGIN))
    message(FATAL_ERROR "usage: posewire_add_conformance_test(NAME name "
      "COMMAND adapter [argument...] | PLUGIN library [OPTIONS option...])")
  endif()
  if(NOT TARGET posewire::posewire)
    message(FATAL_ERROR "posewire_add_conformance_test needs the posewire program, which was "
      "not built; an earlier message says what it lacks.")
  endif()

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
