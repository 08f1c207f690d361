#include "properties/property.hpp"

namespace posewire::suite {

std::vector<Property> table_properties() {
  return {{"any-spelling", Part::table, {}, {"table"}, [](Draw& draw, Probe& probe) {
             probe.ask_or_refuse(draw.any_spelling());
           }}};
}

}  // namespace posewire::suite
