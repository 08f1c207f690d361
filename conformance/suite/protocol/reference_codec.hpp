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

// The three operations that drive a connection.
Reply reference_connection(const op::Receive& request);
Reply reference_connection(const op::MixedReceive& request);
Reply reference_connection(const op::Send& request);

Reply refusal(const Error& error);
std::string describe(const Error& error);  // "slot 7, at bit 232: cut short: ..."

Bytes record_bytes(const Table& table, const Record& record);
Bytes delta_bytes(const Table& table, const Delta& delta);
Result<Record> parse_record(const Table& table, const Bytes& bytes);
Bytes values_bytes(const Lanes& lanes, const Values& values);
Bytes changes_bytes(const Lanes& lanes, const Changes& changes);
Bytes snapshot_bytes(const TypeLanes& types, const MixedSnapshot& snapshot);
Result<Values> parse_values(const Lanes& lanes, const Bytes& bytes);

}  // namespace posewire::suite
