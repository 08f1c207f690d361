// pcap and pcapng. packets.cpp fuzzes what is inside their packets.
#include <algorithm>

#include "parser_target.hpp"
#include "trace/capture.hpp"

namespace posewire::suite {
namespace {

void capture_file(std::string_view input) {
  const std::size_t size = input.size();
  CaptureFile file("capture", [&](std::span<std::uint8_t> buffer) {
    const std::string_view taken = input.substr(0, buffer.size());
    std::ranges::copy(taken, buffer.begin());
    input.remove_prefix(taken.size());
    return taken.size();
  });
  while (const CapturedPacket* const packet = file.next()) {
    if (!packet->datagram) continue;
    const Bytes payload(packet->datagram->payload.begin(), packet->datagram->payload.end());
    require(payload.size() < size, "a datagram lies within its file");
  }
}

const ParserTarget kCaptureFileTarget("capture_file", capture_file);

}  // namespace
}  // namespace posewire::suite
