posewire_add_layer(COLD)
