// Captures of a game that never ran, for the tests and the benchmark.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>

#include "protocol/game_types.hpp"
#include "support/random.hpp"
#include "trace/tracer.hpp"

namespace posewire::suite::made {

inline std::string little(std::uint64_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}
inline std::string big(std::uint64_t value, int size) {
  const std::string bytes = little(value, size);
  return {bytes.rbegin(), bytes.rend()};
}

struct Udp {
  std::uint64_t microseconds = 0;
  std::uint16_t from = 0;  // the port, which also picks the address
  std::uint16_t to = 0;
  std::string payload;
};
using Packets = std::vector<Udp>;

struct Form {
  int link_type = 1;
  std::string link_header = std::string(12, '\2') + big(0x0800, 2);
  bool ipv6 = false;
  std::size_t snap_length = 65535;
  bool pcapng = false;
  std::size_t ip_payload = 65535;  // a longer datagram goes in IP fragments, the last first
  // Puts the frame in a tunnel, and gives the outer frame.
  std::function<std::string(const std::string&)> tunnel;
};

inline std::string ipv4(int protocol, Word from, Word to, const std::string& payload, int id = 0,
                        int place = 0x4000) {
  return big(0x4500, 2) + big(20 + payload.size(), 2) + big(id, 2) + big(place, 2) +
         big(0x4000 + protocol, 2) + big(0, 2) + big(0x0A000000U + from, 4) +
         big(0x0A000000U + to, 4) + payload;
}

inline std::string udp_datagram(const Udp& udp) {
  return big(udp.from, 2) + big(udp.to, 2) + big(8 + udp.payload.size(), 2) + big(0, 2) +
         udp.payload;
}

inline std::vector<std::string> frames_of(const Udp& udp, const Form& form, int id) {
  const std::string datagram = udp_datagram(udp);
  const auto address = [](int port) { return big(0xFD00ULL << 48, 8) + big(port, 8); };
  std::vector<std::string> frames;
  for (std::size_t at = 0; at < datagram.size(); at += form.ip_payload) {
    const std::string piece = datagram.substr(at, form.ip_payload);
    const bool has_more = at + piece.size() < datagram.size();
    const std::string hop_by_hop = big(44ULL << 56, 8);
    const std::string fragment = big(17 << 8, 2) + big(at + (has_more ? 1 : 0), 2) + big(id, 4);
    std::string frame = form.link_header;
    if (form.ipv6) {
      frame += big(0x60000000, 4) + big(16 + piece.size(), 2) + big(64, 2) + address(udp.from) +
               address(udp.to);
      frame.append(hop_by_hop).append(fragment).append(piece);
    } else {
      frame +=
          ipv4(17, udp.from, udp.to, piece, id, static_cast<int>(at / 8) + (has_more ? 0x2000 : 0));
    }
    frames.insert(frames.begin(), form.tunnel ? form.tunnel(frame) : frame);
  }
  return frames;
}

inline std::string pcapng_block(int type, std::string body) {
  body.resize((body.size() + 3) / 4 * 4);
  return little(type, 4) + little(body.size() + 12, 4) + body + little(body.size() + 12, 4);
}

inline std::string pcapng_interface(const Form& form) {
  return pcapng_block(1, little(form.link_type, 4) + little(form.snap_length, 4));
}

inline std::string file_head(const Form& form) {
  if (!form.pcapng) {
    return little(0x0004'0002'A1B2C3D4, 8) + little(0, 8) + little(form.snap_length, 4) +
           little(form.link_type, 4);
  }
  return pcapng_block(0x0A0D0D0A, little(0x0001'1A2B3C4D, 8) + little(~0ULL, 8)) +
         pcapng_interface(form);
}

inline std::string file_body(const Packets& packets, const Form& form, int interface = 0) {
  std::string file;
  int id = 0;
  for (const Udp& udp : packets) {
    for (const std::string& frame : frames_of(udp, form, ++id)) {
      const std::string kept = frame.substr(0, form.snap_length);
      const std::string rest = little(kept.size(), 4) + little(frame.size(), 4) + kept;
      const std::uint64_t time = udp.microseconds;
      file += form.pcapng ? pcapng_block(6, little(interface, 4) + little(time >> 32, 4) +
                                                little(time, 4) + rest)
                          : little(time / 1000000, 4) + little(time % 1000000, 4) + rest;
    }
  }
  return file;
}

inline std::string file_of(const Packets& packets, const Form& form = {}) {
  return file_head(form) + file_body(packets, form);
}

inline constexpr std::uint16_t kServerPort = 7777;
inline const std::string kRegistry =
    "Vixen.Net.Motion.NetworkTransform\nVixen.Net.Animation.NetworkBones\n";

inline GameTypes types_of(const std::string& registry) {
  return read_game_types(TextFile::from_memory("registry", registry));
}

struct Joining {
  Word number = 1;          // of the connection
  std::string token;        // that the client presents
  Tick tick = 0;            // of the welcome
  Word first_sequence = 0;  // of snapshots and acknowledgements
};

// Without a file.
inline Traced traced(const Packets& packets, const GameTypes& types,
                     const TraceOptions& options = {}) {
  Tracer tracer(types, options);
  std::uint64_t number = 0;
  for (const Udp& udp : packets) {
    const Bytes payload(udp.payload.begin(), udp.payload.end());
    tracer.add({++number, 0, false, Datagram{{.port = udp.from}, {.port = udp.to}, payload}});
  }
  return tracer.finish();
}

// A server and one client. It opens with the handshake.
class Connection {
 public:
  Connection(Packets& packets, GameTypes game_types, std::uint16_t port = 50000, Word salt = 99,
             const Joining& joining = {})
      : types(std::move(game_types)), packets_(packets), port_(port), number_(joining.number) {
    const std::string cookie = little(salt, 4) + little(5, 4);
    datagram(true, '\1' + little(salt, 4) + std::string(59, '\0'));
    datagram(false, '\10' + cookie);
    datagram(true, '\11' + cookie + std::string(55, '\0'));
    datagram(false, '\2' + little(salt, 4) + little(number_, 4));
    message(true, 0,
            "\1\1" + little(std::uint64_t{types.manifest_hash} << 32, 8) + little(0, 1) +
                little(joining.token.size(), 1) + joining.token);
    message(false, 0, "\2\1" + little(joining.tick, 4) + "\5token" + little(0, 1));
    skip(joining.first_sequence);
  }

  void message(bool from_client, int channel, const std::string& data) {
    const std::size_t count = (data.size() + kMaxFragmentBytes - 1) / kMaxFragmentBytes;
    for (std::size_t index = 0; index < count; ++index) {
      const Word sequence = sequences_[{from_client, channel}]++;
      datagram(from_client, '\6' + little(number_, 4) + little(channel, 1) + little(sequence, 4) +
                                little(index, 1) + little(count, 1) +
                                data.substr(index * kMaxFragmentBytes, kMaxFragmentBytes));
    }
  }
  // As if so many snapshots and acknowledgements had gone unseen.
  void skip(Word datagrams) {
    sequences_[{false, 2}] += datagrams;
    sequences_[{true, 3}] += datagrams;
  }
  Bytes bytes_of(const MixedSnapshot& snapshot) const {
    BitWriter writer;
    write_mixed_snapshot(writer, types.lanes(), snapshot);
    return writer.bytes();
  }
  void send(const Bytes& snapshot) {
    microseconds_ += 33333;
    message(false, 2, "\6\1" + std::string(snapshot.begin(), snapshot.end()));
  }
  void acknowledge(Tick tick) { message(true, 3, little(0x010006, 3) + little(tick, 4)); }
  void exchange(const MixedSnapshot& snapshot) {
    send(bytes_of(snapshot));
    acknowledge(snapshot.tick);
  }

  const GameTypes types;

 private:
  void datagram(bool from_client, const std::string& payload) {
    packets_.push_back({microseconds_, from_client ? port_ : kServerPort,
                        from_client ? kServerPort : port_, payload});
  }

  Packets& packets_;
  std::uint16_t port_;
  Word number_;
  std::uint64_t microseconds_ = 0;
  std::map<std::pair<bool, int>, Word> sequences_;
};

// A right sender whose entities have every type and keep moving.
class Game {
 public:
  Game(Connection& connection, Word entities, Tick first_tick = 1)
      : connection_(connection), entities_(entities), tick_(first_tick) {}

  // `loss` is the chance, in percent, that the client misses a snapshot that the capture has.
  void play(int ticks, int loss = 0) {
    for (int i = 0; i < ticks; ++i, ++tick_) {
      MixedSnapshot snapshot{tick_};
      for (Word type = 0; type < connection_.types.by_index.size(); ++type) {
        for (Entity entity = 1; entity <= entities_; ++entity)
          snapshot.entries.push_back(moved({entity, type}));
      }
      connection_.send(connection_.bytes_of(snapshot));
      if (random_.percent(loss)) continue;
      connection_.acknowledge(tick_);
      acknowledged_ = world;
      acknowledged_tick_ = tick_;
    }
  }

  std::map<MixedReceiver::Key, Values> world;

 private:
  MixedEntry moved(MixedReceiver::Key key) {
    const Lanes& lanes = connection_.types.by_index[key.second].lanes;
    Values& values = world[key];
    const bool is_pose = lanes.size() == kLanes && lanes[1].bits == 32;
    values.resize(lanes.size(), is_pose ? pack(kIdentity) : 0);
    if (is_pose) values[0] = kSlots;
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      if (!random_.percent(65)) continue;
      if (is_pose) {  // a few degrees
        values[i] ^= i == 0 ? 0 : (random_.word() | 4) & 0x07C1F07C;
        continue;
      }
      const Word step = lanes[i].offset ? static_cast<Word>(random_.below(40)) : random_.word();
      values[i] = (values[i] + step) & (~Word{0} >> (32 - lanes[i].bits));
    }
    const Word distance = tick_ - acknowledged_tick_;
    if (acknowledged_.contains(key) && distance < kMaxDistance) {
      const Changes changes = make_changes(lanes, acknowledged_.at(key), values);
      if (changes_bits(lanes, changes) < values_bits(lanes))
        return {key.first, key.second, std::nullopt, BaselineChanges{distance, changes}};
    }
    return {key.first, key.second, std::nullopt, values};
  }

  Connection& connection_;
  Word entities_;
  Tick tick_;
  Random random_{1};
  std::map<MixedReceiver::Key, Values> acknowledged_;
  Tick acknowledged_tick_ = 0;
};

}  // namespace posewire::suite::made
