#include "live/datagrams.hpp"

namespace posewire::suite {
namespace {

class ByteWriter {
 public:
  ByteWriter() = default;
  explicit ByteWriter(auto kind) { little(index_of(kind), 1); }

  ByteWriter& little(std::uint64_t value, int size) {
    for (int i = 0; i < size; ++i) bytes_.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
    return *this;
  }
  ByteWriter& big(std::uint64_t value, int size) {
    for (int i = size - 1; i >= 0; --i) little(value >> (8 * i), 1);
    return *this;
  }
  ByteWriter& add(ByteSpan more) {
    bytes_.insert(bytes_.end(), more.begin(), more.end());
    return *this;
  }
  ByteWriter& varint(Word value) {
    BitWriter groups;
    groups.write_varint(value);
    return add(groups.bytes());
  }
  ByteWriter& blob(std::string_view text) {
    varint(static_cast<Word>(text.size()));
    return add(Bytes(text.begin(), text.end()));
  }
  Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

Bytes ip_header(const Datagram& datagram, std::size_t length) {
  constexpr int kUdp = 17, kHops = 64;
  const ByteSpan from = datagram.from.address;
  const ByteSpan to = datagram.to.address;
  if (datagram.from.ip_version == 6)
    return ByteWriter()
        .big(0x60000000, 4)
        .big(length, 2)
        .big(kUdp, 1)
        .big(kHops, 1)
        .add(from)
        .add(to)
        .bytes();
  const auto with_checksum = [&](Word checksum) {
    ByteWriter header;
    header.big(0x4500, 2).big(20 + length, 2).big(0, 4).big(kHops, 1).big(kUdp, 1).big(checksum, 2);
    return header.add(from.first(4)).add(to.first(4)).bytes();
  };
  const Bytes header = with_checksum(0);
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < header.size(); at += 2) sum += big_endian(header, at, 2);
  return with_checksum(static_cast<Word>(0xFFFF - sum % 0xFFFF));
}

}  // namespace

Bytes opening_datagram(PacketKind kind, Word salt, Word value) {
  Bytes bytes = ByteWriter(kind).little(salt, 4).little(value, 4).bytes();
  if (kind == PacketKind::request || kind == PacketKind::response)
    bytes.resize(kPaddedHandshakeBytes);
  return bytes;
}

Bytes fragment_datagram(Word connection, const Fragment& fragment, std::uint16_t message_number) {
  ByteWriter out(PacketKind::message);
  out.little(connection, 4)
      .little(fragment.channel, 1)
      .little(fragment.sequence, 2)
      .little(message_number, 2);
  return out.little(fragment.index, 1).little(fragment.count, 1).add(fragment.data).bytes();
}

Bytes receipt_datagram(Word connection, const Receipt& receipt) {
  ByteWriter out(PacketKind::receipt);
  return out.little(connection, 4)
      .little(receipt.channel, 1)
      .little(receipt.latest, 2)
      .little(receipt.earlier, 4)
      .bytes();
}

Bytes disconnect_datagram(Word connection) {
  constexpr int kShutDown = 2;
  return ByteWriter(PacketKind::disconnect).little(connection, 4).little(kShutDown, 1).bytes();
}

Bytes join_message(Word protocol, std::uint64_t content_hash) {
  return ByteWriter(SessionKind::join)
      .varint(protocol)
      .little(content_hash, 8)
      .blob("")
      .blob("")
      .bytes();
}

Bytes welcome_message(Tick tick) {
  return ByteWriter(SessionKind::welcome)
      .varint(1)
      .little(tick, 4)
      .blob("posewire's token")
      .blob("")
      .bytes();
}

Bytes kick_message() {
  return ByteWriter(SessionKind::reject).little(0, 1).blob("posewire has finished.").bytes();
}

Bytes ping_message(SessionKind ping_or_pong, Word number, Tick tick) {
  return ByteWriter(ping_or_pong).little(number, 4).little(tick, 4).bytes();
}

Bytes snapshot_message(const Bytes& snapshot) {
  return ByteWriter(SessionKind::payload).little(1, 1).add(snapshot).bytes();
}

Bytes acknowledgement_message(Tick tick) {
  return ByteWriter(SessionKind::payload).little(0, 1).little(1, 1).little(tick, 4).bytes();
}

Bytes pcap_head() {
  // No other program picks this snap length, so a later run knows that it may replace the file.
  constexpr int kSnapLength = 70'577, kRawIp = 101;
  return ByteWriter()
      .little(0xA1B2C3D4, 4)
      .little(2, 2)
      .little(4, 2)
      .little(0, 8)
      .little(kSnapLength, 4)
      .little(kRawIp, 4)
      .bytes();
}

Bytes pcap_packet(const Datagram& datagram, std::uint64_t microseconds) {
  const std::size_t length = 8 + datagram.payload.size();
  const Bytes ip = ip_header(datagram, length);
  ByteWriter out;
  out.little(microseconds / 1'000'000, 4).little(microseconds % 1'000'000, 4);
  out.little(ip.size() + length, 4).little(ip.size() + length, 4).add(ip);
  return out.big(datagram.from.port, 2)
      .big(datagram.to.port, 2)
      .big(length, 2)
      .big(0, 2)
      .add(datagram.payload)
      .bytes();
}

}  // namespace posewire::suite
