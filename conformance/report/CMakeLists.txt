posewire_add_layer(COLD LIBRARIES pugixml::pugixml EMBED page.css)
