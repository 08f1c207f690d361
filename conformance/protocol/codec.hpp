#pragma once

#include <span>

#include "protocol/message.hpp"

namespace posewire::suite {

// A codec inside this process, as the protocol sees it. Its requests are valid ones.
class Codec {
 public:
  virtual ~Codec() = default;

  // Calls the operation, if the codec offers it.
  Reply answer(const Request& request);

  virtual std::string name() const = 0;
  virtual std::string version() const;
  virtual bool offers(Op /*op*/) const { return true; }

  Reply hello(const Request& request);
  virtual Reply table(const Request& request) = 0;
  virtual Reply type_id(const Request& request) = 0;
  virtual Reply manifest(const Request& request) = 0;
  virtual Reply pack(const Request& request) = 0;
  virtual Reply unpack(const Request& request) = 0;
  virtual Reply narrow(const Request& request) = 0;
  virtual Reply widen(const Request& request) = 0;
  virtual Reply encode(const Request& request) = 0;
  virtual Reply decode(const Request& request) = 0;
  virtual Reply delta_encode(const Request& request) = 0;
  virtual Reply delta_decode(const Request& request) = 0;
  virtual Reply capture(const Request& request) = 0;
  virtual Reply apply(const Request& request) = 0;
  virtual Reply receive(const Request& request) = 0;
  virtual Reply send(const Request& request) = 0;
  Reply sweep(const Request& request);

  // The output of a short sweep. By default it goes through the ordinary operation.
  virtual void sweep_output(const Sweep& sweep, std::span<Word> output);
};

}  // namespace posewire::suite
