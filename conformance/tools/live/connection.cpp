#include "live/connection.hpp"

#include <fmt/format.h>

#include "live/datagrams.hpp"

namespace posewire::suite {
namespace {

constexpr Seconds kResendAfter{0.2};
constexpr Seconds kLongestSilence{10};  // as in the engine
// At a loss of 10 % each way, all of so many round trips fail once in 400 million.
constexpr int kInsistence = 12;
// No peer's tick is near, so one that swaps the two fields of a pong is noticed.
constexpr Word kFirstPing = 0x50570000;

}  // namespace

std::vector<Bytes> Connection::datagrams_for(std::uint8_t channel, const Bytes& message) {
  const auto count =
      static_cast<std::uint8_t>((message.size() + kMaxFragmentBytes - 1) / kMaxFragmentBytes);
  std::vector<Bytes> datagrams;
  for (std::uint8_t index = 0; index < count; ++index) {
    const ByteSpan rest = ByteSpan(message).subspan(index * kMaxFragmentBytes);
    const Fragment fragment{channel, sequences_[channel]++, index, count,
                            rest.first(std::min(rest.size(), kMaxFragmentBytes))};
    datagrams.push_back(fragment_datagram(number_, fragment, messages_[channel]));
  }
  ++messages_[channel];
  return datagrams;
}

void Connection::send(std::uint8_t channel, const Bytes& message, int copies) {
  for (const Bytes& datagram : datagrams_for(channel, message)) {
    for (int copy = 0; copy < copies; ++copy) line_.send(datagram);
  }
}

void Connection::send_reliably(const Bytes& message) {
  line_.send(reliable_ = datagrams_for(kOrderedChannel, message).at(0));
  is_receipted_ = false;
  since_reliable_ = {};
}

Word Connection::ping() {
  const Word number = kFirstPing + pings_++;
  send(kUnreliableChannel, ping_message(SessionKind::ping, number, tick));
  since_ping_ = {};
  return number;
}

void Connection::leave() {
  for (int copy = 0; copy < 3; ++copy) line_.send(disconnect_datagram(number_));
}

// Answering a flood would slow our reading so much that it would not be seen as one.
bool Connection::may_answer() {
  constexpr int kMostInASecond = 300;
  if (answering_.elapsed() > Seconds(1)) std::tie(answering_, answers_) = std::pair(Stopwatch(), 0);
  return ++answers_ <= kMostInASecond;
}

void Connection::take_fragment(const Fragment& fragment) {
  Channel& channel = incoming_[fragment.channel];
  const bool is_new = channel.admit(fragment.sequence, counts_);
  if (fragment.channel < kUnreliableChannel) {
    peer_has_resent_ = peer_has_resent_ || !is_new;
    if (gives_receipts && may_answer())
      line_.send(receipt_datagram(number_, channel.receipt(fragment.channel)));
  }
  const std::optional<Channel::Delivery> delivery =
      is_new ? channel.assemble(fragment) : std::nullopt;
  if (!delivery) return;
  if (const std::optional<Word> number = ping_number_in(delivery->message)) {
    if (session_kind(delivery->message) == SessionKind::ping) {
      if (may_answer()) send(kUnreliableChannel, ping_message(SessionKind::pong, *number, tick));
    } else if (*number - kFirstPing < pings_) {
      pongs_.insert(*number);
    }
  }
  if (on_message) on_message(delivery->message);
}

void Connection::take(ByteSpan datagram) {
  ++heard_;
  silence_ = {};
  if (const std::optional<Fragment> fragment = fragment_in(datagram)) take_fragment(*fragment);
  if (const std::optional<Opening> opening = opening_in(datagram); opening && on_opening)
    on_opening(*opening);
  if (const std::optional<Receipt> receipt = receipt_in(datagram);
      receipt && receipt->channel == kOrderedChannel)
    is_receipted_ = is_receipted_ || receipt->covers(sequences_[kOrderedChannel] - 1);
  if (packet_kind(datagram) != PacketKind::disconnect) return;
  is_closed_ = true;
  if (!may_close)
    throw LineDown{fmt::format("the game disconnected, in packet {}", line_.packets())};
}

bool Connection::wait(Seconds longest, const Condition& until) {
  for (WaitingTime waited; !until();) {
    if (waited.so_far() >= longest) return false;
    if (silence_.so_far() > kLongestSilence) throw LineDown{"the game sent nothing for 10 s", true};
    if (!is_receipted_ && !is_closed_ && since_reliable_.elapsed() > kResendAfter) {
      line_.send(reliable_);
      since_reliable_ = {};
    }
    if (!is_closed_ && since_ping_.elapsed() > Seconds(1)) ping();  // or the peer would time us out
    if (const std::optional<UdpSocket::Arrival> arrival = line_.receive()) take(arrival->bytes);
    if (on_turn) on_turn();
  }
  return true;
}

bool Connection::insist(const std::function<void()>& act, const Condition& until) {
  for (int tried = 0; tried < kInsistence; ++tried) {
    act();
    if (wait(kResendAfter, until)) return true;
  }
  // A game may be loading, and answer all at once.
  const std::uint64_t heard = heard_;
  wait(2 * kLongestSilence, [&] { return heard_ > heard; });
  act();
  if (wait(2 * kResendAfter, until)) return true;
  wait(kLongestSilence, [&] { return line_.is_drained(); });  // the answer may be in the queue
  return until();
}

bool Connection::await_resend() {
  return wait(Seconds(5), [&] { return peer_has_resent_; });
}

std::string Connection::probe_resending() {
  const bool resent = await_resend();
  gives_receipts = true;
  return resent ? ""
                : "its first datagram on channel 0 was not receipted, and did not come again "
                  "within 5 s";
}

std::string Connection::probe_receipts() {
  if (!insist([] {}, [&] { return is_receipted_; }))
    return "a datagram on channel 0 was sent more than 12 times, and never receipted";
  wait(kResendAfter / 2);  // for the receipts of copies that were on their way
  is_receipted_ = false;
  const bool again = insist([] {}, [&] { return is_receipted_; });
  is_receipted_ = true;
  return again ? ""
               : "it receipts a datagram once, but not its repeats, so a lost receipt is never "
                 "made good";
}

std::string Connection::probe_pings() {
  const bool answered = insist([&] { ping(); }, [&] { return !pongs_.empty(); });
  return answered ? "" : "none of 13 pings got a pong with its number";
}

}  // namespace posewire::suite
