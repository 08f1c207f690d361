// A capture file, read through libpcap. No interface is ever opened.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "trace/frame.hpp"

struct pcap;

namespace posewire::suite {

struct CapturedPacket {
  std::uint64_t number = 0;  // from 1, as Wireshark counts
  double seconds = 0;        // since the first packet
  bool cut_short = false;    // by the snap length
  std::optional<Datagram> datagram;
};

// Throws InputError, naming the file and the packet.
class CaptureFile {
 public:
  // "-" is standard input.
  explicit CaptureFile(const std::string& path);

  // Null at the end. The packet is valid until the next call.
  const CapturedPacket* next();
  bool ends_inside_a_packet() const { return ends_inside_a_packet_; }

 private:
  struct Closer {
    void operator()(pcap* handle) const;
  };

  std::string name_;
  std::unique_ptr<pcap, Closer> handle_;
  Link link_ = Link::ethernet;
  CapturedPacket packet_;
  double first_second_ = 0;
  double first_fraction_ = 0;
  bool ends_inside_a_packet_ = false;
};

}  // namespace posewire::suite
