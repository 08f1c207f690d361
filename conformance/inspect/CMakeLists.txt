posewire_add_layer(COLD EMBED ${PROJECT_SOURCE_DIR}/spec/*.md)
