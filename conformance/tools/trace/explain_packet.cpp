#include "trace/explain_packet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/explain.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

struct ByteField {
  std::string_view name;
  std::size_t size;  // 0 for a varint
};
struct ByteForm {
  std::string_view name;
  std::vector<ByteField> fields;
};

// By PacketKind.
const ByteForm& packet_form(PacketKind kind) {
  static const std::vector<ByteForm> forms = {
      {"none of the game's"},
      {"request", {{"salt", 4}}},
      {"accept", {{"salt", 4}, {"connection", 4}}},
      {"deny", {{"salt", 4}, {"reason", 1}}},
      {"disconnect", {{"connection", 4}, {"reason", 1}}},
      {"keep-alive", {{"connection", 4}}},
      {"message",
       {{"connection", 4},
        {"channel", 1},
        {"sequence", 2},
        {"message number", 2},
        {"fragment index", 1},
        {"fragment count", 1}}},
      {"receipt", {{"connection", 4}, {"channel", 1}, {"latest sequence", 2}, {"earlier ones", 4}}},
      {"challenge", {{"salt", 4}, {"cookie", 4}}},
      {"response", {{"salt", 4}, {"cookie", 4}}}};
  return forms[static_cast<std::size_t>(kind)];
}

// By SessionKind. Credentials and tokens are not shown.
const ByteForm& session_form(SessionKind kind) {
  static const std::vector<ByteForm> forms = {{"unknown"},
                                              {"join", {{"protocol", 0}, {"content hash", 8}}},
                                              {"welcome", {{"player", 0}, {"tick", 4}}},
                                              {"reject", {{"reason", 1}}},
                                              {"ping", {{"number", 4}, {"tick", 4}}},
                                              {"pong", {{"number", 4}, {"tick", 4}}},
                                              {"payload"}};
  return forms[static_cast<std::size_t>(kind)];
}

class ByteRows {
 public:
  explicit ByteRows(ByteSpan bytes) : bytes_(bytes) {}

  void add(std::string_view name, std::size_t size, std::string_view meaning) {
    text_ += fmt::format("{:>5}  {:<16} {:<18} {}\n", at_, name, to_hex(bytes_.subspan(at_, size)),
                         meaning);
    at_ += size;
  }
  void add(std::string_view name, const ByteForm& form) {
    add(name, 1, form.name);
    for (const ByteField& field : form.fields) {
      BitReader reader(rest());
      const Result<Word> varint = reader.read_varint("");
      if (field.size == 0 ? !varint : rest().size() < field.size) return;
      const std::uint64_t value = field.size == 0 ? *varint : little_endian(rest(), 0, field.size);
      add(field.name, field.size == 0 ? reader.bits_read() / 8 : field.size,
          field.size == 8 ? fmt::format("{:016x}", value) : std::to_string(value));
    }
  }
  ByteSpan rest() const { return bytes_.subspan(at_); }
  const std::string& text() const { return text_; }

 private:
  ByteSpan bytes_;
  std::size_t at_ = 0;
  std::string text_ = fmt::format("{:>5}  {:<16} {:<18} {}\n", "byte", "field", "hex", "meaning");
};

std::string datagram_rows(ByteSpan payload) {
  constexpr std::array<std::string_view, 6> kPayloads = {
      "the game's own", "snapshot", "remote call", "broadcast", "input", "unknown"};
  ByteRows rows(payload);
  rows.add("kind", packet_form(packet_kind(payload)));
  const std::optional<Fragment> fragment = fragment_in(payload);
  if (fragment && fragment->index == 0 && !fragment->data.empty()) {
    const SessionKind kind = session_kind(fragment->data);
    rows.add("session", session_form(kind));
    if (kind == SessionKind::payload && !rows.rest().empty())
      rows.add("payload kind", 1, kPayloads[std::min<std::size_t>(rows.rest()[0], 5)]);
    if (const std::optional<Tick> tick = acknowledgement_in(fragment->data))
      rows.add("acknowledgement", 5, fmt::format("of tick {}", *tick));
  }
  if (rows.rest().empty()) return rows.text();
  return rows.text() + fmt::format("       and {}\n", counted(rows.rest().size(), "more byte"));
}

}  // namespace

void PacketExplainer::on_packet(const CapturedPacket& packet, const TracedConnection* connection) {
  if (packet.number != number_) return;
  text_ = fmt::format("Packet {}, at {:.6f} s: ", number_, packet.seconds);
  if (!packet.datagram) {
    text_ += "not UDP.\n";
    return;
  }
  const Datagram& datagram = *packet.datagram;
  text_ += fmt::format("UDP from {} to {}, {}{}", datagram.from.text(), datagram.to.text(),
                       datagram.cut_short ? "cut short to " : "",
                       counted(datagram.payload.size(), "byte"));
  if (connection == nullptr) {
    text_ += ". It belongs to no connection that had been recognised.\n";
    return;
  }
  connection_ = connection->number;
  const bool from_server = datagram.from == connection->server;
  text_ += fmt::format(", from the {} of connection {}\n\n{}", from_server ? "server" : "client",
                       connection_, datagram_rows(datagram.payload));
  const std::optional<Fragment> fragment = fragment_in(datagram.payload);
  if (from_server && fragment && (fragment->index > 0 || snapshot_in(fragment->data)))
    awaited_ = {fragment->channel, fragment->sequence, fragment->index, fragment->count};
}

void PacketExplainer::on_snapshot(const Delivered& delivered) {
  if (!awaited_ || delivered.connection.number != connection_ ||
      delivered.last_fragment.channel != awaited_->channel)
    return;
  const auto ahead = static_cast<std::int16_t>(delivered.last_fragment.first_sequence() -
                                               awaited_->first_sequence());
  if (ahead > INT16_MAX / 2) awaited_->channel = kChannels;  // its sequence will be used again
  if (ahead != 0) return;
  awaited_.reset();

  const FollowedSnapshot& snapshot = delivered.snapshot;
  snapshot_.emplace(snapshot.bytes.begin(), snapshot.bytes.end());
  if (snapshot.parsed != nullptr) followed_ = *snapshot.parsed;
  text_ += '\n';
  if (snapshot.packet != number_)
    text_ += fmt::format("Packet {} completes its message. ", snapshot.packet);
  text_ += fmt::format("The snapshot is {}", name_of(snapshot.outcome));
  if (snapshot.outcome == FollowedSnapshot::Outcome::refused)
    text_ += ": " + snapshot.refusal.reason;
  text_ += ".\n\n";
}

std::string PacketExplainer::text(const Traced& traced) const {
  if (text_.empty()) {
    throw InputError(fmt::format("--packet {}: {} has only {}", number_, printable(traced.capture),
                                 counted(traced.packets, "packet")));
  }
  if (awaited_) {
    return text_ +
           "\nIt delivers no snapshot: it is a repeat, is cut short, came before the welcome, or "
           "is part of a message that is none or was never completed.\n";
  }
  if (!snapshot_) return text_;
  const auto connection =
      std::ranges::find(traced.connections, connection_, &TracedConnection::number);
  const bool trusted = connection != traced.connections.end() && connection->lanes_are_trusted();
  SnapshotContext context{.lanes_are_trusted = trusted, .entity = traced.entity};
  if (followed_) {
    for (const ParsedEntry& entry : followed_->entries)
      context.rebuilt.push_back(entry.rebuilt ? followed_->values_of(entry) : Values());
  }
  return text_ + explain_snapshot(traced.types, *snapshot_, context).text;
}

}  // namespace posewire::suite
