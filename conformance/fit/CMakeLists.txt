posewire_add_layer()
