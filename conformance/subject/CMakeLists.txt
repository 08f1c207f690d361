posewire_add_layer(APART adapter.cpp conversation.cpp error_output.cpp plugin.cpp reply_stream.cpp)
