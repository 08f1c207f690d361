posewire_add_layer(APART from_json.cpp server.cpp)
