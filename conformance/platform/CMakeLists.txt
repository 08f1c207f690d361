# One interface, in these headers, and a half for each kind of system.
if(WIN32)
  posewire_add_layer(SOURCES error_tail.cpp windows/*.cpp LIBRARIES Threads::Threads)
else()
  posewire_add_layer(SOURCES *.cpp posix/*.cpp LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
endif()
