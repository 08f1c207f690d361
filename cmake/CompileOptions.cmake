# These come after the user's own flags, so the results stay exact under -ffast-math.
set(POSEWIRE_EXACT_FLOATS -fno-fast-math -ffp-contract=off)
if(WIN32)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
endif()

# posewire_for_windows(target): gives a program UTF-8 as its code page, and Linux's 8 MiB of stack.
function(posewire_for_windows target)
  set(folder ${PROJECT_SOURCE_DIR}/conformance/base/platform/windows)
  if(MSVC)
    target_sources(${target} PRIVATE ${folder}/posewire.manifest)
    target_link_options(${target} PRIVATE /STACK:8388608)
  elseif(WIN32)
    target_sources(${target} PRIVATE ${folder}/posewire.rc)
    set_source_files_properties(${folder}/posewire.rc TARGET_DIRECTORY ${target}
      PROPERTIES OBJECT_DEPENDS ${folder}/posewire.manifest)
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
    target_link_options(${target} PRIVATE LINKER:--wrap=mbrtowc)  # see mingw_paths.cpp
  endif()
endfunction()

if(MSVC)
  # Since Visual Studio 2022, /fp:precise fuses nothing. /fp:strict would stop constexpr floats.
  add_compile_options(/fp:precise /utf-8 /bigobj /Zc:preprocessor)
  return()
elseif(MINGW)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
endif()

find_program(POSEWIRE_CCACHE ccache)
if(POSEWIRE_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these, ccache passes over every unit that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${POSEWIRE_CCACHE})
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

add_compile_options(${POSEWIRE_EXACT_FLOATS})
add_link_options(-fno-fast-math)

# Aggregates here leave their later members at the defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these falsely inside std::string, std::vector and std::optional (bug 105651).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  add_compile_options(--param=ggc-min-heapsize=524288)  # kB; less collecting saves a twelfth
endif()
# Otherwise, in position-independent code, no function is inlined into another of its own file.
if(NOT WIN32 AND NOT APPLE)
  add_compile_options(-fno-semantic-interposition)
endif()
if(POSEWIRE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

if(POSEWIRE_SANITISE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
