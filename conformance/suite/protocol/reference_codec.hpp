#pragma once

#include "protocol/codec.hpp"

namespace posewire::suite {

// The reference library behind the protocol's operations. It keeps no state.
class ReferenceCodec : public Codec {
 public:
  std::string name() const override { return "posewire reference"; }
  Reply carry_out(const Request& request) override;
  void sweep_output(const op::Sweep& sweep, std::span<Word> output) override;
};

Reply reference_answer(const Request& request);

Reply refusal(const Error& error);
std::string describe(const Error& error);  // "slot 7, at bit 232: cut short: ..."

Bytes record_bytes(const Table& table, const Record& record);
Bytes delta_bytes(const Table& table, const Delta& delta);
Result<Record> parse_record(const Table& table, const Bytes& bytes);

}  // namespace posewire::suite
