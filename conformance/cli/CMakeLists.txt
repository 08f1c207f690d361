# A library of its own, so that Make need not finish every other folder before it starts this one.
add_library(posewire_cli OBJECT)
set(arg_COLD ON)
posewire_compile_layer(posewire_cli command.cpp)
target_link_libraries(posewire_cli PRIVATE posewire_cli11_library)

# The linker keeps the first copy of each template, and the lowest layers have the optimised ones.
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:posewire_\\0>" OUTPUT_VARIABLE objects)
add_executable(posewire ${objects})
add_executable(posewire::posewire ALIAS posewire)
target_link_libraries(posewire PRIVATE posewire_suite)
