#pragma once

#include "posewire/codec.h"
#include "protocol/codec.hpp"
#include "subject/guarded_memory.hpp"

namespace posewire::suite {

// A codec behind the C interface, called with guarded buffers.
class CCodec : public Codec {
 public:
  // Throws InputError if `functions` is not of a version that we know.
  CCodec(const posewire_codec* functions, GuardedMemory::Guard guard);

  GuardedMemory& memory() { return memory_; }

  std::string name() const override { return c_.name == nullptr ? "unnamed plugin" : c_.name; }
  std::string version() const override { return c_.version == nullptr ? "" : c_.version; }
  bool offers(Op op) const override;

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

 private:
  // Runs `call`, then frees its buffers. A result that breaks the interface is an error reply.
  template <class Call>
  Reply guarded(Call call);
  template <class Call>
  Reply written(std::size_t capacity, const char* name, Call call);

  posewire_widths widths(const Widths& widths);
  posewire_bytes bytes(const Bytes& bytes, const char* name);
  posewire_text text(const std::string& text);
  posewire_pose* pose(const Pose& pose);
  posewire_quaternion* rig(const std::vector<QuaternionBits>& rig);
  const posewire_connection* connection(const Request& request, std::size_t max_entities);
  void* state(std::size_t size);

  posewire_codec c_{};
  GuardedMemory memory_;
};

}  // namespace posewire::suite
