// What `posewire rules` says.
#pragma once

#include <string>
#include <string_view>

namespace posewire::suite {

std::string rule_list();
// The rule's section of the specification. Throws InputError if there is no such rule.
std::string rule_text(std::string_view id);

}  // namespace posewire::suite
