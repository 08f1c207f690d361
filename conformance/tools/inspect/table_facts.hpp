// What `posewire table` says.
#pragma once

#include <string>
#include <vector>

#include "protocol/message.hpp"

namespace posewire::suite {

struct TableQuestion {
  std::vector<Table> tables;  // one, or two to compare
  std::vector<std::string> other_types;
  double rate = 20;
};

// Both throw InputError if two types of a registry have one id.
std::string table_facts_text(const TableQuestion& question, bool colour);
std::string table_facts_json(const TableQuestion& question);

}  // namespace posewire::suite
