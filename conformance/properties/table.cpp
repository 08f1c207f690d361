#include "properties/property.hpp"
#include "protocol/requests.hpp"

namespace posewire::suite {

std::vector<Property> table_properties() {
  return {{"any-spelling", Part::table, {}, {Op::table}, [](Draw& draw, Probe& probe) {
             probe.judge_reply_to(ask::table(draw.any_spelling()));
           }}};
}

}  // namespace posewire::suite
