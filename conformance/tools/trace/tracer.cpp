#include "trace/tracer.hpp"

#include <algorithm>
#include <utility>

#include "platform/interrupts.hpp"

namespace posewire::suite {
namespace {

enum class Side { neither, client, server };

// The game's packets have no magic number and no fixed port. Each of these forms fixes so many
// bytes that other traffic has it only by design.
Side who_sends(ByteSpan datagram) {
  const PacketKind kind = packet_kind(datagram);
  if ((kind == PacketKind::request || kind == PacketKind::response) && salt_in(datagram))
    return Side::client;
  const std::optional<Fragment> fragment = fragment_in(datagram);
  if (!fragment || fragment->index != 0) return Side::neither;
  if (snapshot_in(fragment->data)) return Side::server;
  const bool joins = fragment->channel == 0 && content_hash_in(fragment->data);
  const bool acknowledges = acknowledgement_in(fragment->data).has_value();
  return joins || acknowledges ? Side::client : Side::neither;
}

// So many different datagrams of those forms are no accident.
constexpr int kSignsOfAGame = 3;

}  // namespace

struct Tracer::Peers {
  Peers(const GameTypes& types, SnapshotParser& parser, std::optional<std::size_t> budget)
      : follower(types, parser, traced, budget) {}

  TracedConnection traced;
  Follower follower;
  std::optional<Word> salt;
  std::array<Channel, kChannels> from_client;
  std::array<Channel, kChannels> from_server;
  int signs = 0;
  bool awaits_welcome = false;
  bool gap_in_acknowledgements = false;
};

Tracer::Tracer(GameTypes types, TraceOptions options, std::vector<TraceObserver*> observers)
    : traced_{.types = std::move(types)},
      options_(options),
      observers_(std::move(observers)),
      parser_(traced_.types.lanes()) {}

Tracer::~Tracer() = default;

void Tracer::add(const CapturedPacket& packet) {
  ++traced_.packets;
  Peers* const peers = packet.datagram ? peers_of(packet, *packet.datagram) : nullptr;
  // A packet that is cut too short to be recognised may be the game's.
  if (packet.cut_short && (peers != nullptr || opened_ == 0)) ++traced_.packets_cut_short;
  for (TraceObserver* const observer : observers_)
    observer->on_packet(packet, peers != nullptr ? &peers->traced : nullptr);
  if (peers != nullptr && packet.datagram) take_datagram(*peers, packet, *packet.datagram);
}

Tracer::Peers* Tracer::peers_of(const CapturedPacket& packet, const Datagram& datagram) {
  if (options_.port && datagram.from.port != options_.port && datagram.to.port != options_.port)
    return nullptr;
  if (packet_kind(datagram.payload) == PacketKind::none) return nullptr;
  const Ends ends = std::minmax(datagram.from, datagram.to);
  const std::optional<Word> salt = salt_in(datagram.payload);
  Side side = Side::neither;
  if (const auto found = open_.find(ends); found != open_.end()) {
    Peers& known = *found->second;
    if (!salt || salt == known.salt) return &known;
    // The same ports, connecting again.
    side = datagram.from == known.traced.client ? Side::client : Side::server;
    close(known);
    open_.erase(found);
  } else {
    side = who_sends(datagram.payload);
  }
  if (side == Side::neither) return nullptr;
  if (open_.size() + traced_.connections.size() == kMaxConnections) {
    traced_.too_many_connections = true;
    return nullptr;
  }

  auto peers = std::make_unique<Peers>(traced_.types, parser_, options_.budget);
  TracedConnection& traced = peers->traced;
  traced.client = side == Side::client ? datagram.from : datagram.to;
  traced.server = side == Side::client ? datagram.to : datagram.from;
  traced.number = ++opened_;
  traced.first_packet = packet.number;
  traced.start = traced.end = packet.seconds;
  traced.from_its_start = salt.has_value();
  peers->salt = salt;
  for (std::size_t channel = 0; salt && channel < kChannels; ++channel) {
    peers->from_client[channel].expect_first_message();
    peers->from_server[channel].expect_first_message();
  }
  return open_.emplace(ends, std::move(peers)).first->second.get();
}

void Tracer::take_datagram(Peers& peers, const CapturedPacket& packet, const Datagram& datagram) {
  TracedConnection& traced = peers.traced;
  traced.end = std::max(traced.end, packet.seconds);
  const ByteSpan payload = datagram.payload;
  const bool from_client = datagram.from == traced.client;
  if (!from_client && salt_in(payload)) {  // it answers with the client's salt
    peers.signs = kSignsOfAGame;
    if (packet_kind(payload) == PacketKind::deny) traced.denial = payload[5];
  }
  if (from_client && peers.awaits_welcome && packet_kind(payload) == PacketKind::receipt)
    peers.awaits_welcome = false;  // the client has it, though the capture may not

  const std::optional<Fragment> fragment = fragment_in(payload);
  if (!fragment) return;
  Channel& channel = (from_client ? peers.from_client : peers.from_server)[fragment->channel];
  if (!channel.admit(fragment->sequence, from_client ? traced.from_client : traced.from_server))
    return;
  if (peers.signs < kSignsOfAGame && who_sends(payload) != Side::neither) ++peers.signs;
  if (datagram.cut_short) return;
  const std::optional<Channel::Delivery> delivery = channel.assemble(*fragment);
  if (!delivery) return;
  if (from_client) {
    take_from_client(peers, *fragment, *delivery);
  } else {
    take_from_server(peers, packet, *fragment, *delivery);
  }
}

void Tracer::take_from_client(Peers& peers, const Fragment& fragment,
                              const Channel::Delivery& delivery) {
  TracedConnection& traced = peers.traced;
  if (const std::optional<std::uint64_t> hash = content_hash_in(delivery.message)) {
    if (!traced.content_hash && traced.counts.snapshots() == 0)
      peers.awaits_welcome = traced.from_server.arrived == 0;
    traced.content_hash = hash;
    traced.hash_disagrees = traced.claimed_hash() != traced_.types.manifest_hash;
  }
  const std::optional<Tick> tick = acknowledgement_in(delivery.message);
  if (delivery.after_gap && (tick || fragment.channel == kNewestOnlyChannel))
    peers.gap_in_acknowledgements = true;
  if (!tick) return;
  peers.awaits_welcome = false;
  const bool after_gap = !delivery.overtaken && std::exchange(peers.gap_in_acknowledgements, false);
  peers.follower.note_acknowledgement(*tick, after_gap);
}

void Tracer::take_from_server(Peers& peers, const CapturedPacket& packet, const Fragment& fragment,
                              const Channel::Delivery& delivery) {
  if (delivery.after_gap) peers.follower.note_gap();
  if (delivery.overtaken && fragment.channel == kNewestOnlyChannel) return;
  const SessionKind kind = session_kind(delivery.message);
  if (kind == SessionKind::welcome) peers.awaits_welcome = false;
  if (kind == SessionKind::reject && delivery.message.size() > 1)
    peers.traced.rejection = delivery.message[1];

  const std::optional<ByteSpan> bytes = snapshot_in(delivery.message);
  if (!bytes) return;
  if (peers.awaits_welcome) {
    ++peers.traced.counts.before_welcome;
    peers.follower.note_gap();
    return;
  }
  const FollowedSnapshot snapshot = peers.follower.receive(packet.number, packet.seconds, *bytes);
  if (snapshot.parsed != nullptr && snapshot.parsed->ending == SnapshotEnd::exact)
    peers.signs = kSignsOfAGame;
  for (TraceObserver* const observer : observers_)
    observer->on_snapshot({peers.traced, peers.follower, fragment, snapshot});
}

void Tracer::close(Peers& peers) {
  if (peers.signs < kSignsOfAGame) return;
  peers.follower.finish();
  traced_.connections.push_back(std::move(peers.traced));
}

Traced Tracer::finish() {
  for (const auto& [ends, peers] : open_) close(*peers);
  open_.clear();
  std::ranges::sort(traced_.connections, {}, &TracedConnection::number);
  return std::move(traced_);
}

Traced trace_capture(const std::string& path, GameTypes types, const TraceOptions& options,
                     std::vector<TraceObserver*> observers) {
  CaptureFile file(path);
  Tracer tracer(std::move(types), options, std::move(observers));
  while (const CapturedPacket* const packet = file.next()) {
    throw_if_interrupted();
    tracer.add(*packet);
  }
  Traced traced = tracer.finish();
  NearbyRegistries nearby(traced.types);
  for (TracedConnection& connection : traced.connections) {
    if (connection.hash_disagrees)
      connection.agreeing_edit = nearby.edit_that_gives(connection.claimed_hash());
  }
  traced.capture = path;
  traced.ends_inside_a_packet = file.ends_inside_a_packet();
  return traced;
}

}  // namespace posewire::suite
