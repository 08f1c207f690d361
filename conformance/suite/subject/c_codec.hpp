#pragma once

#include "posewire/codec.h"
#include "protocol/codec.hpp"
#include "subject/guarded_memory.hpp"

namespace posewire::suite {

// A codec behind the C interface, called with guarded buffers.
class CCodec : public Codec {
 public:
  // Throws InputError if `functions` is not of a version that we know.
  explicit CCodec(const posewire_codec* functions,
                  GuardedMemory::Guard guard = GuardedMemory::Guard::pages);

  GuardedMemory& memory() { return memory_; }

  std::string name() const override { return c_.name == nullptr ? "unnamed plugin" : c_.name; }
  std::string version() const override { return c_.version == nullptr ? "" : c_.version; }
  bool offers(Op op) const override;

  Reply carry_out(const Request& request) override;
  void sweep_output(const op::Sweep& sweep, std::span<Word> output) override;
  std::optional<Reply> taken_error() override;

 private:
  posewire_codec c_{};
  GuardedMemory memory_;
};

}  // namespace posewire::suite
