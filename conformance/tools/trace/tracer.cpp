#include "trace/tracer.hpp"

#include <algorithm>
#include <utility>

#include "platform/interrupts.hpp"

namespace posewire::suite {
namespace {

enum class Side { neither, client, server };

std::optional<Word> salt_in(ByteSpan datagram) {
  const std::optional<Opening> opening = opening_in(datagram);
  return opening && opening->is_exact ? std::optional(opening->salt) : std::nullopt;
}

// The game's packets have no magic number and no fixed port. Each of these forms fixes so many
// bytes that other traffic has it only by design.
Side who_sends(ByteSpan datagram) {
  const PacketKind kind = packet_kind(datagram);
  if ((kind == PacketKind::request || kind == PacketKind::response) && salt_in(datagram))
    return Side::client;
  const std::optional<Fragment> fragment = fragment_in(datagram);
  if (!fragment || fragment->index != 0) return Side::neither;
  if (snapshot_in(fragment->data)) return Side::server;
  const std::optional<Join> join = fragment->channel == 0 ? join_in(fragment->data) : std::nullopt;
  const bool joins = join && join->is_well_formed;
  const bool acknowledges = acknowledgement_in(fragment->data).has_value();
  return joins || acknowledges ? Side::client : Side::neither;
}

// So many different datagrams of those forms are no accident.
constexpr int kSignsOfAGame = 3;

}  // namespace

struct Tracer::Peers {
  Peers(const GameTypes& types, SnapshotParser& parser, const TraceOptions& options)
      : follower(types, parser, traced, options) {}

  std::array<Channel, kChannels>& channels(bool of_client) {
    return of_client ? from_client : from_server;
  }
  bool has_new_tick(bool of_client, const Fragment& fragment) {
    if (fragment.count > 1) return false;
    std::optional<Tick> tick = of_client ? acknowledgement_in(fragment.data) : std::nullopt;
    if (const std::optional<ByteSpan> snapshot = snapshot_in(fragment.data);
        snapshot && snapshot->size() >= 4)
      tick = static_cast<Tick>(little_endian(*snapshot, 0, 4));
    std::optional<Tick>& newest = newest_ticks[of_client ? 0 : 1];
    if (!tick || (newest && !is_after(*tick, *newest))) return false;
    return std::exchange(newest, tick).has_value();
  }
  // A client has restarted on its port, and the old connection's datagrams may still be on their
  // way. While that cannot be told for sure, neither connection is held to its past.
  bool leaves_to_earlier(const Datagram& datagram) {
    constexpr std::uint64_t kDatagramsOfDoubt = 64;
    const std::optional<Word> named = connection_in(datagram.payload);
    if (earlier == nullptr || !named) return false;
    if (earlier->number && earlier->number != number && (number || named != earlier->number))
      return named == earlier->number;
    const std::optional<Fragment> fragment = fragment_in(datagram.payload);
    if (!fragment || traced.from_server.arrived > kDatagramsOfDoubt) return false;
    follower.note_unknown_past();
    earlier->follower.note_unknown_past();
    const auto distance = [&](Peers& peers) {
      return peers.channels(datagram.from == traced.client)[fragment->channel].distance_to(
          fragment->sequence);
    };
    return distance(*earlier) < distance(*this) && fragment->channel != kOrderedChannel;
  }

  TracedConnection traced;
  Follower follower;
  Peers* earlier = nullptr;  // between the same ports
  std::optional<Word> salt;
  std::optional<Word> number;  // as its datagrams give it
  std::optional<Bytes> token;  // of its join
  std::optional<Welcome> welcome;
  std::array<Channel, kChannels> from_client;
  std::array<Channel, kChannels> from_server;
  std::array<std::optional<Tick>, 2> newest_ticks;
  int signs = 0;
  bool awaits_welcome = false;
  bool gap_in_acknowledgements = false;
  bool is_finished = false;
};

Tracer::Tracer(GameTypes types, TraceOptions options, std::vector<TraceObserver*> observers)
    : traced_{.types = std::move(types), .entity = options.entity},
      options_(options),
      observers_(std::move(observers)),
      parser_(traced_.types.lanes()) {}

Tracer::~Tracer() = default;

void Tracer::add(const CapturedPacket& packet) {
  ++traced_.packets;
  Peers* const peers = packet.datagram ? peers_of(packet, *packet.datagram) : nullptr;
  // A packet that is cut too short to be recognised may be the game's.
  const bool lacks_data = packet.cut_short && (!packet.datagram || packet.datagram->cut_short);
  if (lacks_data && (peers != nullptr || all_.empty())) ++traced_.packets_cut_short;
  for (TraceObserver* const observer : observers_)
    observer->on_packet(packet, peers != nullptr ? &peers->traced : nullptr);
  if (peers != nullptr && !peers->is_finished && packet.datagram)
    take_datagram(*peers, packet, *packet.datagram);
}

Tracer::Peers* Tracer::peers_of(const CapturedPacket& packet, const Datagram& datagram) {
  if (options_.port && datagram.from.port != options_.port && datagram.to.port != options_.port)
    return nullptr;
  if (packet_kind(datagram.payload) == PacketKind::none) return nullptr;
  const std::optional<Word> salt = salt_in(datagram.payload);
  const auto found = latest_.find(std::minmax(datagram.from, datagram.to));
  if (found == latest_.end()) {
    const Side side = who_sends(datagram.payload);
    return side == Side::neither ? nullptr
                                 : open_peers(packet, datagram, side == Side::client, salt);
  }
  Peers& known = *found->second;
  if (!salt) return known.leaves_to_earlier(datagram) ? known.earlier : &known;
  if (salt == known.salt) return &known;
  if (known.earlier != nullptr && salt == known.earlier->salt) return known.earlier;
  Peers* const again = open_peers(packet, datagram, datagram.from == known.traced.client, salt);
  if (again != nullptr) again->earlier = &known;
  return again;
}

Tracer::Peers* Tracer::open_peers(const CapturedPacket& packet, const Datagram& datagram,
                                  bool from_client, std::optional<Word> salt) {
  if (all_.size() == kMaxConnections) {
    traced_.too_many_connections = true;
    return nullptr;
  }
  Peers* const peers =
      all_.emplace_back(std::make_unique<Peers>(traced_.types, parser_, options_)).get();
  TracedConnection& traced = peers->traced;
  traced.client = from_client ? datagram.from : datagram.to;
  traced.server = from_client ? datagram.to : datagram.from;
  traced.number = all_.size();
  traced.first_packet = packet.number;
  traced.start = traced.end = packet.seconds;
  traced.from_its_start = salt.has_value();
  peers->salt = salt;
  for (std::size_t channel = 0; salt && channel < kChannels; ++channel) {
    peers->from_client[channel].expect_first_message();
    peers->from_server[channel].expect_first_message();
  }
  return latest_[std::minmax(datagram.from, datagram.to)] = peers;
}

void Tracer::take_datagram(Peers& peers, const CapturedPacket& packet, const Datagram& datagram) {
  TracedConnection& traced = peers.traced;
  traced.end = std::max(traced.end, packet.seconds);
  const ByteSpan payload = datagram.payload;
  const bool from_client = datagram.from == traced.client;
  if (!from_client && salt_in(payload)) {  // it answers with the client's salt
    peers.signs = kSignsOfAGame;
    if (packet_kind(payload) == PacketKind::deny) traced.denial = payload[5];
    if (packet_kind(payload) == PacketKind::accept)
      peers.number = opening_in(payload).value().value;
  }
  if (!from_client && !peers.number && peers.earlier == nullptr)
    peers.number = connection_in(payload);
  if (from_client && peers.awaits_welcome && packet_kind(payload) == PacketKind::receipt)
    peers.awaits_welcome = false;  // the client has it, though the capture may not

  const std::optional<Fragment> fragment = fragment_in(payload);
  // Another interface may have the whole of one that is cut short, and that is no repeat.
  if (!fragment || datagram.cut_short) return;
  Channel& channel = peers.channels(from_client)[fragment->channel];
  if (peers.has_new_tick(from_client, *fragment) && channel.has_passed(fragment->sequence))
    channel = {};  // the sequences have started again, or have wrapped within a gap
  if (!channel.admit(fragment->sequence, from_client ? traced.from_client : traced.from_server))
    return;
  if (peers.signs < kSignsOfAGame && who_sends(payload) != Side::neither) ++peers.signs;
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
  if (const std::optional<Join> join = join_in(delivery.message); join && !peers.token) {
    if (traced.counts.snapshots() == 0) peers.awaits_welcome = traced.from_server.arrived == 0;
    peers.token = join->token;
    traced.content_hash = join->content_hash;
    const ManifestHash own = traced_.types.manifest_hash;
    traced.hash_agrees =
        traced.claimed_hash() == own || static_cast<Word>(join->content_hash) == own;
    traced.hash_disagrees = !traced.hash_agrees && traced.claimed_hash() != 0 && !options_.any_hash;
  }
  const std::optional<Tick> tick = acknowledgement_in(delivery.message);
  if (delivery.after_gap && (tick || fragment.channel == kNewestOnlyChannel))
    peers.gap_in_acknowledgements = true;
  if (!tick) return;
  peers.awaits_welcome = false;
  const bool after_gap = !delivery.overtaken && std::exchange(peers.gap_in_acknowledgements, false);
  peers.follower.note_acknowledgement(*tick, after_gap);
}

// A player who returns with its token keeps its baselines.
void Tracer::take_welcome(Peers& peers, const Welcome& welcome) {
  peers.awaits_welcome = false;
  if (std::exchange(peers.welcome, welcome) || !peers.token || peers.token->empty()) return;
  for (const std::unique_ptr<Peers>& old : all_) {
    if (old.get() == &peers || old->is_finished || !old->welcome ||
        old->welcome->token != peers.token || old->welcome->player != welcome.player ||
        old->traced.server != peers.traced.server || peers.traced.counts.snapshots() > 0 ||
        is_after(old->follower.last_applied().value_or(welcome.tick), welcome.tick))
      continue;
    old->follower.finish();
    old->is_finished = true;
    peers.follower.resume(old->follower);
    peers.traced.resumes = old->traced.number;
    for (TraceObserver* const observer : observers_)
      observer->on_resume(peers.traced, peers.follower);
    return;
  }
}

void Tracer::take_from_server(Peers& peers, const CapturedPacket& packet, const Fragment& fragment,
                              const Channel::Delivery& delivery) {
  if (delivery.after_gap) peers.follower.note_gap();
  if (delivery.overtaken && fragment.channel == kNewestOnlyChannel) return;
  if (const std::optional<Welcome> welcome = welcome_in(delivery.message))
    take_welcome(peers, *welcome);
  if (const std::optional<int> reason = rejection_in(delivery.message))
    peers.traced.rejection = reason;

  const std::optional<ByteSpan> bytes = snapshot_in(delivery.message);
  if (!bytes) return;
  if (peers.awaits_welcome) {
    ++peers.traced.counts.before_welcome;
    peers.follower.note_gap();
    return;
  }
  // Unless its join shows a new player, the server may remember an earlier connection. A first
  // snapshot that is out of sequence may be left over from one.
  if (peers.traced.counts.applied == 0 &&
      (peers.token != Bytes() || delivery.overtaken || delivery.after_gap))
    peers.follower.note_unknown_past();
  if (delivery.overtaken) peers.follower.note_gap();  // no gap shows among such sequences
  const FollowedSnapshot snapshot = peers.follower.receive(packet.number, packet.seconds, *bytes);
  if (snapshot.parsed != nullptr && snapshot.parsed->ending == SnapshotEnd::exact)
    peers.signs = kSignsOfAGame;
  for (TraceObserver* const observer : observers_)
    observer->on_snapshot({peers.traced, peers.follower, fragment, snapshot});
  if (snapshot.leaps) peers.from_client = peers.from_server = {};
}

Traced Tracer::finish() {
  for (const std::unique_ptr<Peers>& peers : all_) {
    if (peers->signs < kSignsOfAGame) continue;
    if (!peers->is_finished) peers->follower.finish();
    traced_.connections.push_back(std::move(peers->traced));
  }
  return std::move(traced_);
}

Traced trace_capture(const std::string& path, GameTypes types, const TraceOptions& options,
                     std::vector<TraceObserver*> observers) {
  CaptureFile file(path, open_bytes(path));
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
  traced.unread = file.unread();
  traced.ends_inside_a_packet = file.ends_inside_a_packet();
  return traced;
}

}  // namespace posewire::suite
