#include "live/line.hpp"

#include <fmt/format.h>

#include <thread>

#include "adapter/adapter_link.hpp"
#include "adapter/error_output.hpp"
#include "platform/interrupts.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "trace/transport.hpp"

namespace posewire::suite {
namespace {

constexpr Seconds kLongestRun{60};
constexpr Seconds kBetweenSends{0.0005};
constexpr std::size_t kFloodDatagrams = 10'000;  // in a second
constexpr std::size_t kFloodBytes = 12'000'000;
constexpr std::size_t kMoreThanASocketHolds = 500;

LineDown flood(const std::string& how) {
  return {.why = "the game floods: " + how, .is_a_flood = true};
}

}  // namespace

Message LineDown::message(const std::string& when) const {
  Message message{why + when};
  for (const std::string_view line : split(last_words, "\n"))
    message.lines.push_back("| " + std::string(line));
  return message;
}

void Line::use(UdpSocket socket) { local_ = socket_.emplace(std::move(socket)).local(); }

void Line::start_game(std::uint16_t port) {
  start_command(game_, with_port(options_.command, port));
}

void Line::adopt(const UdpSocket::Arrival& arrival) {
  peer = arrival.from;
  if (!run_) run_.emplace();
  ++arrived_this_second_;
  bytes_this_second_ += arrival.bytes.size();
  longest_ = std::max(longest_, arrival.bytes.size());
  note(arrival.from, local_, arrival.bytes);
}

void Line::note(const Endpoint& from, const Endpoint& to, ByteSpan datagram) {
  const CapturedPacket packet{++packets_, clock_.elapsed().count(), false,
                              Datagram{from, to, datagram}};
  if (options_.record) options_.record(packet);
  if (on_packet) on_packet(packet);
}

void Line::send(ByteSpan datagram) {
  if (datagram.empty()) throw std::logic_error("an empty datagram would make the engine deaf");
  // A few may go at once, since some systems cannot sleep so briefly.
  next_send_ = std::max(next_send_, clock_.elapsed() - 32 * kBetweenSends) + kBetweenSends;
  std::this_thread::sleep_for(next_send_ - clock_.elapsed());
  socket_.value().send(peer.value(), datagram);
  note(local_, peer.value(), datagram);
}

void Line::check_limits() {
  throw_if_interrupted();
  if (run_ && run_->elapsed() > kLongestRun)
    throw LineDown{"the game answers too slowly to finish in 60 s"};
  if (this_second_.elapsed() > Seconds(1)) {
    this_second_ = {};
    arrived_this_second_ = bytes_this_second_ = 0;
  }
  if (arrived_this_second_ > kFloodDatagrams || bytes_this_second_ > kFloodBytes)
    throw flood("it sent more than 10,000 datagrams or 12 MB in a second");
  if (!game_) return;
  std::string no_input;
  game_->pump(no_input, std::chrono::milliseconds(0));
}

// A socket that never runs dry is dropping the game's answers, and then silence proves nothing.
std::optional<UdpSocket::Arrival> Line::next_arrival() {
  if (auto arrival = socket_.value().receive(std::chrono::milliseconds(0))) {
    ++read_since_dry_;
    if (since_dry_.so_far() > Seconds(1) && read_since_dry_ > kMoreThanASocketHolds)
      throw flood("its datagrams come faster than they can be read");
    return arrival;
  }
  since_dry_ = {};
  read_since_dry_ = 0;
  return socket_.value().receive(std::chrono::milliseconds(5));
}

std::optional<UdpSocket::Arrival> Line::receive() {
  check_limits();
  const std::optional<UdpSocket::Arrival> arrival = next_arrival();
  if (!arrival) {
    // A launcher may end, and leave its output to the game.
    const std::optional<Process::End> end = game_ ? game_->ending() : std::nullopt;
    if (!game_ || !end || (end->status == 0 && !game_->output_closed())) return std::nullopt;
    throw LineDown{"the game " + end->how, true, last_words(game_->error_tail())};
  }
  if (!peer) return arrival;
  if (arrival->from != peer) return std::nullopt;
  adopt(*arrival);
  return arrival;
}

void run_on(Line& line, LiveFindings& findings, const std::string& role,
            const std::function<void()>& probes) {
  try {
    probes();
    if (findings.cut_short.empty()) findings.pass(role + "/stays", "NET-6");
  } catch (const Interrupted&) {
    findings.interrupted = true;
    findings.cut_short = "it was interrupted";
  } catch (const LineDown& down) {
    if (line.longest_datagram() == 0) {
      throw InputError(down.why + " before it sent anything" +
                       (down.last_words.empty() ? "" : '\n' + printable_lines(down.last_words)));
    }
    if (down.is_a_flood) findings = {};  // it may have been drowning answers for some time
    findings.cut_short = down.why;
    if (down.peer_is_gone) {
      findings.fail(role + "/stays", "NET-6",
                    down.message(fmt::format(", after packet {}", line.packets())));
    }
  }
  if (line.longest_datagram() == 0) return;
  findings.judge(
      role + "/datagram-size", "NET-3",
      line.longest_datagram() <= kMessageHeaderBytes + kMaxFragmentBytes
          ? ""
          : fmt::format("it sent a datagram of {} bytes", with_commas(line.longest_datagram())));
}

}  // namespace posewire::suite
