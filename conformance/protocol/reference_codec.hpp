#pragma once

#include "protocol/codec.hpp"

namespace posewire::suite {

// The reference library behind the protocol's operations. It keeps no state.
class ReferenceCodec : public Codec {
 public:
  std::string name() const override { return "posewire reference"; }

  Reply table(const Request& request) override;
  Reply type_id(const Request& request) override;
  Reply manifest(const Request& request) override;
  Reply pack(const Request& request) override;
  Reply unpack(const Request& request) override;
  Reply narrow(const Request& request) override;
  Reply widen(const Request& request) override;
  Reply encode(const Request& request) override;
  Reply decode(const Request& request) override;
  Reply delta_encode(const Request& request) override;
  Reply delta_decode(const Request& request) override;
  Reply capture(const Request& request) override;
  Reply apply(const Request& request) override;
  Reply receive(const Request& request) override;
  Reply send(const Request& request) override;
  void sweep_output(const Sweep& sweep, std::span<Word> output) override;
};

Reply reference_answer(const Request& request);

Reply refusal(const Error& error);
std::string describe(const Error& error);  // "slot 7, at bit 232: cut short: ..."

Bytes record_bytes(const Table& table, const Record& record);
Bytes delta_bytes(const Table& table, const Delta& delta);
Result<Record> parse_record(const Table& table, const Bytes& bytes);

}  // namespace posewire::suite
