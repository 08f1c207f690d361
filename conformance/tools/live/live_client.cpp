// Plays the server for one client.
#include <fmt/format.h>

#include <random>

#include "live/client_probes.hpp"
#include "live/content_hash.hpp"
#include "live/datagrams.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr Word kConnectionNumber = 1;

class ClientJudge {
 public:
  ClientJudge(const LiveOptions& options, Line& line, LiveFindings& findings)
      : options_(options), line_(line), findings_(findings) {}

  void run() {
    await_request();
    const bool is_open = open();
    if (is_open) await_join();
    if (!join_) {
      findings_.cut_short = is_open ? "the client never joined" : "the connection never opened";
      return;
    }
    connection_.await_resend();  // a client may take the welcome for a receipt
    connection_.tick = kFirstProbeTick;
    connection_.send_reliably(welcome_message(connection_.tick));
    findings_.judge("client/receipts", "NET-4", connection_.probe_receipts());
    findings_.judge("client/pings", "NET-5", connection_.probe_pings());
    findings_.judge("client/resends", "NET-4", connection_.probe_resending());
    const std::string why_not =
        findings_.broke("NET-5") ? "the client answers no ping"
        : feed_.calibrate()
            ? ""
            : "the client does not acknowledge each snapshot as the engine's sample does";
    real_table_ = probe_receiver(feed_, options_.types, join_->content_hash, why_not, findings_);
    dismiss();
  }

  void judge_hash() {
    if (join_)
      judge_content_hash(options_.types, join_->content_hash, real_table_, "client", findings_);
  }

 private:
  // Its first request goes unanswered, to see it repeated.
  void await_request() {
    const std::optional<Seconds> limit = options_.command.empty()
                                             ? options_.start_timeout
                                             : options_.start_timeout.value_or(Seconds(15));
    for (WaitingTime waited; !line_.peer;) {
      if (limit && waited.so_far() > *limit) {
        throw InputError(
            fmt::format("no client sent a request to {} within {:g} s; if it starts slowly, give "
                        "--start-timeout",
                        line_.local().text(), limit->count()));
      }
      const std::optional<UdpSocket::Arrival> arrival = line_.receive();
      const std::optional<Opening> opening = arrival ? opening_in(arrival->bytes) : std::nullopt;
      if (!arrival || !opening || opening->kind != PacketKind::request) continue;
      line_.adopt(*arrival);
      salt_ = opening->salt;
      request_bytes_ = arrival->bytes.size();
    }
  }

  // The next of that kind, within the time. A request is answered meanwhile.
  std::optional<Opening> await(PacketKind kind, Seconds longest) {
    for (WaitingTime waited; waited.so_far() < longest;) {
      const std::optional<UdpSocket::Arrival> arrival = line_.receive();
      const std::optional<Opening> opening = arrival ? opening_in(arrival->bytes) : std::nullopt;
      if (opening && opening->kind == PacketKind::request) answer(*opening);
      if (opening && opening->kind == kind) return opening;
    }
    return std::nullopt;
  }

  void answer(const Opening& opening) {
    if (opening.kind == PacketKind::request)
      line_.send(opening_datagram(PacketKind::challenge, salt_ = opening.salt, cookie_));
    if (opening.kind == PacketKind::response)
      line_.send(opening_datagram(PacketKind::accept, salt_, kConnectionNumber));
  }

  std::string problem_in_opening() {
    if (request_bytes_ < kPaddedHandshakeBytes)
      return fmt::format("its request has {} bytes, and a server needs 64", request_bytes_);
    // The client gives up after 5 s, so its repeats cannot be awaited for long.
    constexpr Seconds kForARepeat{2};
    repeats_request_ = await(PacketKind::request, kForARepeat).has_value();
    if (!repeats_request_) answer({PacketKind::request, salt_});
    const Stopwatch since_challenge;
    const std::optional<Opening> response = await(PacketKind::response, Seconds(10));
    if (!response) return "it sent no response to the challenge within 10 s";
    const bool was_awake = since_challenge.elapsed() < Seconds(0.25);
    if (response->salt != salt_ || response->value != cookie_) {
      return fmt::format(
          "its response has the salt {:08x} and the cookie {:08x}, for {:08x} and {:08x}",
          response->salt, response->value, salt_, cookie_);
    }
    repeats_response_ = await(PacketKind::response, kForARepeat).has_value();
    answer(*response);
    // A game that is loading repeats nothing either.
    return was_awake && !repeats_request_ && !repeats_response_
               ? "it repeated neither its request nor its response, when each went unanswered for "
                 "2 s"
               : "";
  }

  bool open() {
    try {
      findings_.judge("client/opening", "NET-1", problem_in_opening());
      if (!findings_.broke("NET-1") && !(repeats_request_ && repeats_response_))
        findings_.skip("client/opening/repeats", "NET-1",
                       "it did not repeat a datagram within 2 s, perhaps because it was loading");
    } catch (const LineDown& down) {
      if (!down.peer_is_gone) throw;
      findings_.fail("client/opening", "NET-1",
                     down.message(" when one of its first datagrams went unanswered"));
    }
    return !findings_.broke("NET-1");
  }

  void await_join() {
    bool is_cut_short = false;
    connection_.gives_receipts = false;
    connection_.on_opening = [this](const Opening& opening) {
      if (opening.salt == salt_) answer(opening);
    };
    connection_.on_message = [&](ByteSpan message) {
      if (!join_) join_ = join_in(message);
      is_cut_short = is_cut_short || (!join_ && session_kind(message) == SessionKind::join);
    };
    connection_.wait(Seconds(9), [&] { return join_ || is_cut_short; });
    connection_.on_message = [this](ByteSpan message) { feed_.take_message(message); };
    findings_.judge("client/join", "NET-7",
                    join_ && join_->is_well_formed ? ""
                    : join_ || is_cut_short
                        ? "its join is cut short, or its credentials or its token are too long"
                        : "it sent no join within 9 s of the accept");
  }

  // A disconnect would crash the engine's client (NET-16), and a reject does not.
  void dismiss() {
    connection_.may_close = true;
    connection_.send_reliably(kick_message());
    try {
      connection_.wait(Seconds(0.5), [&] { return connection_.is_closed(); });
    } catch (const LineDown&) {  // NOLINT(bugprone-empty-catch): it may end as it likes now
    }
  }

  const LiveOptions& options_;
  Line& line_;
  LiveFindings& findings_;
  Connection connection_{line_, kConnectionNumber};
  SnapshotFeed feed_{line_, connection_};
  Word salt_ = 0;
  Word cookie_ = std::random_device()();
  std::size_t request_bytes_ = 0;
  bool repeats_request_ = false;
  bool repeats_response_ = false;
  std::optional<Join> join_;
  std::optional<Table> real_table_;
};

}  // namespace

LiveFindings judge_live_client(const LiveOptions& options) {
  Line line(options);
  line.use(UdpSocket(options.address));
  options.say(
      fmt::format("listening on {} for one client. The probes reach its game: entities from {} up "
                  "come and go, with records of zeros",
                  line.local().text(), kFirstProbeEntity));
  line.start_game(line.local().port);
  LiveFindings findings;
  ClientJudge judge(options, line, findings);
  run_on(line, findings, "client", [&] { judge.run(); });
  judge.judge_hash();
  findings.finish();
  return findings;
}

}  // namespace posewire::suite
