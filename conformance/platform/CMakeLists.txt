posewire_add_layer(LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
