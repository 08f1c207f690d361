// A capture file: pcap or pcapng, plain or gzipped. No interface is ever opened.
//
// libpcap refuses a pcapng file whose interfaces differ, so the two formats are read here.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "trace/frame.hpp"

namespace posewire::suite {

struct CapturedPacket {
  std::uint64_t number = 0;  // from 1, as Wireshark counts
  double seconds = 0;        // since the first packet
  bool cut_short = false;    // by the snap length
  std::optional<Datagram> datagram;
};

// Fills the buffer, unless the file ends first, and returns how much it filled.
using ByteSource = std::function<std::size_t(std::span<std::uint8_t>)>;
// Unzips it if need be. "-" is standard input.
ByteSource open_bytes(const std::string& path);

// Throws InputError, naming the file and the packet.
class CaptureFile {
 public:
  CaptureFile(const std::string& path, ByteSource source);

  // Null at the end. The packet is valid until the next call.
  const CapturedPacket* next();
  bool ends_inside_a_packet() const { return ends_inside_a_packet_; }
  UnreadPackets unread() const { return frames_.unread(); }

 private:
  struct Interface {
    int link_type = 0;
    std::uint64_t snap_length = 0;
    std::uint64_t ticks_a_second = 1'000'000;
    std::int64_t offset_seconds = 0;
  };

  bool fill(std::size_t kept, std::size_t size);
  std::uint64_t number_at(std::size_t at, std::size_t size) const;
  [[noreturn]] void fail(std::string_view cause) const;
  void open_pcap();
  bool next_of_pcap();
  bool next_of_pcapng();
  bool read_block(std::size_t kept);
  void add_interface();
  void take_packet(const Interface& link, std::optional<std::uint64_t> ticks, ByteSpan frame,
                   std::uint64_t length);

  std::string name_;
  ByteSource source_;
  std::vector<std::uint8_t> block_;
  bool is_pcapng_ = false;
  bool is_big_endian_ = false;
  std::size_t packet_head_ = 16;  // of pcap
  std::vector<Interface> interfaces_;
  FrameReader frames_;
  CapturedPacket packet_;
  std::optional<std::pair<double, double>> start_;  // the second, and its fraction
  bool ends_inside_a_packet_ = false;
};

}  // namespace posewire::suite
