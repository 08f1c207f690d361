// Faults of bit order and padding, for the judges of records, deltas and snapshots.
#pragma once

#include "judges/judgement.hpp"

namespace posewire::suite {

// The records that `bytes` would hold in other common bit orders.
std::vector<Record> in_other_bit_orders(const Table& table, const Bytes& bytes);

// What is wrong with the end of `bytes`, which hold `bits` bits; empty if nothing is.
std::vector<std::string> padding_faults(const Bytes& bytes, std::size_t bits);

}  // namespace posewire::suite
