// Writes the datagrams and the messages of spec/transport.md.
#pragma once

#include "trace/capture.hpp"
#include "trace/transport.hpp"

namespace posewire::suite {

// `value` is the cookie or the connection.
Bytes opening_datagram(PacketKind kind, Word salt, Word value = 0);
Bytes fragment_datagram(Word connection, const Fragment& fragment, std::uint16_t message_number);
Bytes receipt_datagram(Word connection, const Receipt& receipt);
Bytes disconnect_datagram(Word connection);

Bytes join_message(Word protocol, std::uint64_t content_hash);
Bytes welcome_message(Tick tick);
Bytes kick_message();
Bytes ping_message(SessionKind ping_or_pong, Word number, Tick tick);
Bytes snapshot_message(const Bytes& snapshot);
Bytes acknowledgement_message(Tick tick);

// A pcap file of raw IP is its head, and then its packets.
Bytes pcap_head();
Bytes pcap_packet(const Datagram& datagram, std::uint64_t microseconds);

}  // namespace posewire::suite
