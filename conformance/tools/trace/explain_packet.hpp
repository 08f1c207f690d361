// What `trace --packet` says.
#pragma once

#include "trace/tracer.hpp"

namespace posewire::suite {

class PacketExplainer : public TraceObserver {
 public:
  explicit PacketExplainer(std::uint64_t number) : number_(number) {}

  void on_packet(const CapturedPacket& packet, const TracedConnection* connection) override;
  void on_snapshot(const Delivered& delivered) override;
  // Throws InputError if the capture has no such packet.
  std::string text(const Traced& traced) const;

 private:
  std::uint64_t number_;
  std::string text_;
  std::size_t connection_ = 0;
  std::optional<Fragment> awaited_;  // without its data
  std::optional<Bytes> snapshot_;
  std::optional<ParsedSnapshot> followed_;
};

}  // namespace posewire::suite
