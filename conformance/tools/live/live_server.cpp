// Plays clients for one server. Each attempt has a fresh port, since an old one would get its old
// connection back.
#include <fmt/format.h>

#include <random>

#include "live/content_hash.hpp"
#include "live/datagrams.hpp"
#include "live/server_play.hpp"

namespace posewire::suite {
namespace {

constexpr Seconds kOpeningRepeat{0.25};
constexpr int kProtocolsDiffer = 1, kHashesDiffer = 2, kServerIsFull = 3, kCredentialsRefused = 4;

// One connection, from its accept to the answer to its join.
struct JoinAttempt {
  JoinAttempt(Line& line, Word number) : connection(line, number) {
    connection.may_close = true;
    connection.on_message = [this](ByteSpan message) {
      is_welcomed = is_welcomed || welcome_in(message);
      has_snapshot = has_snapshot || snapshot_in(message);
      if (!rejection) rejection = rejection_in(message);
    };
  }

  // Returns whether a snapshot came before the join was sent.
  bool join(const Bytes& message, Seconds pause, Seconds patience) {
    const bool is_early = connection.wait(pause, [&] { return has_snapshot; });
    connection.send_reliably(message);
    connection.wait(patience, [&] { return is_welcomed || rejection || connection.is_closed(); });
    if (!is_welcomed) connection.wait(Seconds(0.15));  // for what was overtaken
    return is_early;
  }

  Connection connection;
  bool is_welcomed = false;
  bool has_snapshot = false;
  std::optional<int> rejection;
};

class ServerJudge {
 public:
  ServerJudge(const LiveOptions& options, Line& line, LiveFindings& findings)
      : options_(options), line_(line), findings_(findings) {}

  void run() {
    probe_repeats();
    if (!play()) return;
    probe_opening();
    const std::uint64_t hash = options_.content_hash;
    const Word protocol = options_.protocol;
    // A double or a signed number would lose the bits at the ends.
    must_refuse("low-half", "NET-9", protocol, {hash ^ 1, hash ^ 1U << 31}, kHashesDiffer);
    must_refuse("high-half", "NET-9", protocol, {hash ^ 1ULL << 32, hash ^ 1ULL << 63},
                kHashesDiffer);
    if (const std::optional<std::uint64_t> other = hash_one_slot_away()) {
      must_refuse("one-slot", "NET-9", protocol, {*other}, kHashesDiffer);
    } else {
      findings_.skip("server/refuses/one-slot", "NET-9",
                     "the content hash cannot be derived from the registry");
    }
    must_refuse("protocol", "NET-8", protocol + 1, {hash}, kProtocolsDiffer);
    findings_.judge("server/no-snapshot-unless-accepted", "NET-10", unasked_snapshot_);
  }

 private:
  void take_fresh_port() {
    line_.use(UdpSocket::towards(line_.peer.value()));
    salt_ = std::random_device()();
  }

  // Sends it again and again until that kind of answer comes.
  std::optional<Opening> ask(const Bytes& datagram, PacketKind kind,
                             Seconds patience = Seconds(10)) {
    for (WaitingTime waited; waited.so_far() < patience;) {
      line_.send(datagram);
      for (const Stopwatch sent; sent.elapsed() < kOpeningRepeat && waited.so_far() < patience;) {
        const std::optional<UdpSocket::Arrival> arrival = line_.receive();
        const std::optional<Opening> answer = arrival ? opening_in(arrival->bytes) : std::nullopt;
        if (answer && answer->kind == PacketKind::deny) {
          const std::string why = fmt::format(
              "the server denied a connection, with reason {}; it may have no room", answer->value);
          has_played_ ? throw LineDown{why} : throw InputError(why);
        }
        if (answer && answer->kind == kind) return answer;
      }
    }
    return std::nullopt;
  }
  Bytes request() const { return opening_datagram(PacketKind::request, salt_); }
  Bytes response(Word cookie) const {
    return opening_datagram(PacketKind::response, salt_, cookie);
  }
  Word insist_on(const Bytes& datagram, PacketKind kind) {
    if (const std::optional<Opening> answer = ask(datagram, kind)) return answer->value;
    throw LineDown{"the server answered no new connection for 10 s", !findings_.broke("NET-1")};
  }

  // Each step is asked twice, as if its answer were lost.
  void probe_repeats() {
    const Seconds limit =
        options_.start_timeout.value_or(Seconds(options_.command.empty() ? 5 : 15));
    const std::optional<Opening> challenge = ask(request(), PacketKind::challenge, limit);
    if (!challenge) {
      throw InputError(fmt::format(
          "no server at {} answered within {:g} s; if it starts slowly, give --start-timeout",
          line_.peer.value().text(), limit.count()));
    }
    std::optional<Opening> accept;
    const auto problem = [&]() -> std::string {
      if (challenge->salt != salt_) return "its challenge does not carry the request's salt";
      if (!ask(request(), PacketKind::challenge)) return "it answers no repeat of a request";
      accept = ask(response(challenge->value), PacketKind::accept);
      if (!accept)
        return "after a repeated request, it accepts no response with the first challenge's cookie";
      if (accept->salt != salt_) return "its accept does not carry the request's salt";
      const std::optional<Opening> again = ask(response(challenge->value), PacketKind::accept);
      // One that ignores repeats still answers when the first connection has timed out.
      return again && again->value == accept->value
                 ? ""
                 : "it does not answer a repeat of a response with the same connection";
    };
    findings_.judge("server/opening", "NET-1", problem());
    if (accept) Connection(line_, accept->value).leave();
  }

  std::string problem_with_right_join(const JoinAttempt& attempt) const {
    if (attempt.is_welcomed) return {};
    if (!attempt.rejection) return "it neither welcomed nor rejected a join with the given hash";
    const std::string rejected =
        "the server rejected the given hash, with " + rejection_text(*attempt.rejection);
    if (attempt.rejection == kServerIsFull)
      throw InputError(rejected + ". Each run keeps a seat for 30 s; try again then");
    if (attempt.rejection == kCredentialsRefused)
      throw InputError(rejected + ". posewire gives none, so let this build admit anyone");
    return rejected + "; are --content-hash and --protocol this game's?";
  }

  // The right join goes first: a wrong one that is admitted would take a seat.
  bool play() {
    // A refusal is sent only once, so silence is tried again. The game may also be slow to decide.
    constexpr std::array kPatience = {3, 3, 3, 9};
    for (const int& patience : kPatience) {
      ServerPlay play(options_, line_);
      JoinAttempt attempt(line_, open());
      Connection& connection = attempt.connection;
      connection.gives_receipts = false;
      if (attempt.join(join_message(options_.protocol, options_.content_hash), Seconds(0.3),
                       Seconds(patience)))
        unasked_snapshot_ = "it sent a snapshot before any join";
      if (attempt.has_snapshot)
        connection.wait(Seconds(5), [&] { return attempt.is_welcomed || attempt.rejection; });
      const bool is_answered = attempt.is_welcomed || attempt.rejection || attempt.has_snapshot;
      if (is_answered || &patience == &kPatience.back())
        findings_.judge("server/admits", "NET-8", problem_with_right_join(attempt));
      if (attempt.is_welcomed) play_on(connection, play);
      connection.leave();
      if (attempt.is_welcomed) return has_played_ = true;
      if (is_answered) break;
    }
    findings_.cut_short = "the server did not admit a right client";
    return false;
  }

  void play_on(Connection& connection, ServerPlay& play) {
    connection.may_close = false;
    findings_.judge("server/receipts", "NET-4", connection.probe_receipts());
    findings_.judge("server/pings", "NET-5", connection.probe_pings());
    findings_.judge("server/resends", "NET-4", connection.probe_resending());
    play.play(connection);
    play.judge(findings_);
    // The engine ignores all that follow this one, so it comes last.
    connection.send(kNewestOnlyChannel, acknowledgement_message(connection.tick + 100'000), 3);
    connection.wait(Seconds(0.1));
  }

  Word open() {
    take_fresh_port();
    return insist_on(response(insist_on(request(), PacketKind::challenge)), PacketKind::accept);
  }

  void probe_opening() {
    constexpr Seconds kListening{0.6};
    const auto must_ignore = [&](const std::string& name, const Bytes& datagram, PacketKind answer,
                                 const std::string& what) {
      for (int copy = 0; copy < 3; ++copy) line_.send(datagram);
      const std::optional<Opening> got = ask(datagram, answer, kListening);
      findings_.judge("server/ignores/" + name, "NET-2", got ? "it answered " + what : "");
      if (got && answer == PacketKind::accept) Connection(line_, got->value).leave();
    };
    take_fresh_port();
    Bytes brief = request();
    brief.pop_back();
    must_ignore("short-request", brief, PacketKind::challenge, "a request of 63 bytes");
    const Word cookie = insist_on(request(), PacketKind::challenge);
    must_ignore("wrong-cookie", response(cookie ^ 1), PacketKind::accept,
                "a response with a wrong cookie");
    const Bytes right = response(cookie);
    take_fresh_port();
    must_ignore("other-port", right, PacketKind::accept,
                "a response with the cookie of another port");
  }

  std::optional<std::uint64_t> hash_one_slot_away() const {
    const GameTypes& types = options_.types;
    const std::optional<int> shift = shift_of(types.manifest_hash, options_.content_hash);
    const Table other =
        tables_one_slot_from(types.by_index[types.poses().value()].table.value()).back();
    const std::optional<Registry> registry = registry_with(types, other);
    if (!shift || !registry) return std::nullopt;
    return options_.content_hash ^ std::uint64_t{types.manifest_hash ^ registry->manifest_hash()}
                                       << *shift;
  }

  // Nothing if the server was full, which it may check first.
  std::optional<std::string> problem_with_wrong_join(Word protocol, std::uint64_t hash,
                                                     int reason) {
    constexpr int kAttempts = 7;
    constexpr int kAttemptsIfServed = 3;  // since each may take a seat
    int served = 0;
    const std::string join = protocol == options_.protocol
                                 ? fmt::format("a join with the hash {:016x}", hash)
                                 : fmt::format("a join with the protocol {}", protocol);
    for (int tried = 0; tried < kAttempts; ++tried) {
      JoinAttempt attempt(line_, open());
      attempt.join(join_message(protocol, hash), Seconds(0), Seconds(1));
      attempt.connection.leave();
      if (attempt.is_welcomed) {
        findings_.admits_other_hashes =
            findings_.admits_other_hashes || hash != options_.content_hash;
        return "it welcomed " + join;
      }
      if (attempt.has_snapshot && unasked_snapshot_.empty())
        unasked_snapshot_ =
            fmt::format("it sent a snapshot in answer to {}, which it did not welcome", join);
      if (attempt.has_snapshot && !attempt.rejection && !attempt.connection.is_closed()) ++served;
      if (served == kAttemptsIfServed || (served > 0 && attempt.rejection == kServerIsFull))
        return fmt::format("it did not reject {}, but sent snapshots", join);
      if (attempt.rejection == kServerIsFull) return std::nullopt;
      if (attempt.rejection == reason) return "";
      if (attempt.rejection)
        return fmt::format("it rejected {} with {}", join, rejection_text(*attempt.rejection));
    }
    return fmt::format("in {} tries it never gave a reason for refusing {}", kAttempts, join);
  }

  void must_refuse(const std::string& name, Rule rule, Word protocol,
                   const std::vector<std::uint64_t>& hashes, int reason) {
    const std::string id = "server/refuses/" + name;
    for (const std::uint64_t hash : hashes) {
      const std::optional<std::string> problem = problem_with_wrong_join(protocol, hash, reason);
      if (!problem) return findings_.skip(id, rule, "the server was full");
      if (!problem->empty()) return findings_.fail(id, rule, {*problem});
    }
    findings_.pass(id, rule);
  }

  const LiveOptions& options_;
  Line& line_;
  LiveFindings& findings_;
  Word salt_ = std::random_device()();
  std::string unasked_snapshot_;
  bool has_played_ = false;
};

}  // namespace

LiveFindings judge_live_server(const LiveOptions& options) {
  Line line(options);
  Endpoint server = options.address;
  std::optional<UdpSocket> free_port;  // held until we have one of our own
  if (server.port == 0) server = free_port.emplace(server).local();
  line.use(UdpSocket::towards(server));
  free_port.reset();
  line.peer = server;
  options.say(fmt::format(
      "joining {}. The probes reach its game: one player comes and goes, and keeps a seat for 30 s",
      server.text()));
  line.start_game(server.port);
  LiveFindings findings;
  run_on(line, findings, "server", [&] { ServerJudge(options, line, findings).run(); });
  if (findings.cut_short.empty())
    judge_content_hash(options.types, options.content_hash, std::nullopt, "server", findings);
  findings.finish();
  return findings;
}

}  // namespace posewire::suite
