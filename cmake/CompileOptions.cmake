# These come after the user's own flags, so the results stay exact under -ffast-math.
set(POSEWIRE_EXACT_FLOATS -fno-fast-math -ffp-contract=off)
if(MSVC)
  add_compile_options(/fp:strict /utf-8)
  return()
endif()
set(POSEWIRE_UNOPTIMISED -O0 -U_FORTIFY_SOURCE)
add_compile_options(${POSEWIRE_EXACT_FLOATS})
add_link_options(-fno-fast-math)

# Aggregates here leave their later members at the defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these falsely inside std::string, std::vector and std::optional (bug 105651).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
# Otherwise, in position-independent code, no function is inlined into another of its own file.
add_compile_options(-fno-semantic-interposition)
if(POSEWIRE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

if(POSEWIRE_SANITISE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
