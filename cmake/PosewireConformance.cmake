# Stops with the reason, if a target of the posewire program is missing.
function(posewire_require target caller)
  if(TARGET ${target})
    return()
  elseif(WIN32 AND TARGET posewire::posewire)
    message(FATAL_ERROR "${caller} does not work on Windows.")
  elseif(POSEWIRE_BUILD_PROGRAM)
    message(FATAL_ERROR "${caller} needs the posewire program, which was not built; "
      "an earlier message says what it lacks.")
  endif()
  message(FATAL_ERROR "${caller} needs the posewire program, and posewire was configured with "
    "POSEWIRE_BUILD_PROGRAM=OFF.")
endfunction()

# The flags for those of the caller's keywords that both `check` and the fuzzers take.
function(posewire_judging_flags result)
  set(flags "")
  foreach(key LEVEL ROLE TABLE REGISTRY BUDGET KNOWN_FAILURES)
    if(NOT "${arg_${key}}" STREQUAL "")
      if(key MATCHES "REGISTRY|KNOWN_FAILURES")
        cmake_path(ABSOLUTE_PATH arg_${key})
      endif()
      string(TOLOWER ${key} flag)
      string(REPLACE _ - flag ${flag})
      list(APPEND flags --${flag}=${arg_${key}})
    endif()
  endforeach()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# posewire_add_conformance_test(NAME name
#                               COMMAND adapter [argument...] | PLUGIN library
#                               [ROLE decoder|encoder|both] [TABLE table | REGISTRY file]
#                               [LEVEL level] [BUDGET bytes] [KNOWN_FAILURES file]
#                               [OPTIONS option-of-posewire-check...])
#
# Registers `posewire check` with CTest. The adapter or library may be a target or a path.
function(posewire_add_conformance_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg ""
    "NAME;PLUGIN;LEVEL;ROLE;TABLE;REGISTRY;BUDGET;KNOWN_FAILURES" "COMMAND;OPTIONS")
  if(NOT arg_NAME OR arg_UNPARSED_ARGUMENTS OR (arg_COMMAND AND arg_PLUGIN)
      OR NOT (arg_COMMAND OR arg_PLUGIN))
    message(FATAL_ERROR "usage: posewire_add_conformance_test(NAME name "
      "COMMAND adapter [argument...] | PLUGIN library [ROLE role] [TABLE table | REGISTRY file] "
      "[LEVEL level] [BUDGET bytes] [KNOWN_FAILURES file] [OPTIONS option...])")
  endif()
  posewire_require(posewire::posewire posewire_add_conformance_test)
  posewire_judging_flags(flags)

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
    COMMAND posewire::posewire check ${arg_OPTIONS} ${flags} ${lead} ${file} ${subject})
endfunction()
