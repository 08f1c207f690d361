#include "adapter/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/escape.hpp"
#include "support/version.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxQueuedBytes = std::size_t{1} << 16;
constexpr Seconds kMaxTimeLost{10};
constexpr Seconds kMaxTimeLostUnanswered{2};
// Where crashes come often, a request that is alone in flight saves a restart to find it.
constexpr int kRequestsAskedSingly = 200;

std::string hello_problem(const Reply& hello) {
  if (hello.status == Status::broken) return hello.why;
  if (!hello.ok()) return "it did not accept `hello`: " + in_quotes(hello.why);
  const int protocol = hello.of<op::Hello>().protocol;
  if (protocol == kProtocolVersion) return {};
  return fmt::format("it speaks protocol {}, and this program {}", protocol, kProtocolVersion);
}

}  // namespace

Adapter::Adapter(AdapterOptions options) : options_(std::move(options)) {
  if (options_.socket) listen(*options_.socket);
  try {
    conversation();
    read_hello();
  } catch (const Fault& fault) {
    std::string message = "no answer to `hello`: " + fault.message;
    if (!fault.error_output.empty()) message += "\n  the end of its standard error:";
    for (const std::string_view line : split(fault.error_output, "\n"))
      message += "\n  | " + excerpt(line, 300);
    throw InputError(message);
  }
}

void Adapter::listen(const SocketAddress& socket) {
  try {
    listener_ = std::make_unique<Listener>(socket.address, socket.port);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("--socket: cannot listen on {}, port {}: {}",
                                 in_quotes(socket.address), socket.port, error.code().message()));
  }
  if (!can_restart())
    fmt::print(stderr, "posewire: waiting for an adapter on {}, port {}\n", socket.address,
               listener_->port());
}

void Adapter::read_hello() {
  std::vector<std::string> known;
  for (const Op op : Op::all()) {
    offered_[op.index()] = Subject::offers(op);
    known.emplace_back(op.name());
  }
  for (const std::string& name : hello_.ops) {
    if (!Op::find(name) && notes_.size() < kOps)
      notes_.push_back(fmt::format("`hello` lists {}, which is no operation of this release{}",
                                   in_quotes(name), suggestion(name, known)));
  }
}

Conversation& Adapter::conversation() {
  if (conversation_) return *conversation_;
  // Until a runtime such as .NET has started, it does not read; that is not a hang.
  const Seconds timeout = options_.start_timeout.value_or(std::max(options_.timeout, Seconds(5)));
  const bool waits_for_a_person = !can_restart() && offered_.none();
  const Seconds starting = options_.start_timeout.value_or(
      waits_for_a_person ? std::chrono::hours(24) : std::max(6 * options_.timeout, Seconds(10)));
  auto fresh = std::make_unique<Conversation>(options_.command, listener_.get());
  const Request request;
  fresh->queue(request);
  const Reply hello = fresh->await(request, timeout, starting);
  if (const std::string problem = hello_problem(hello); !problem.empty()) {
    throw Fault{Fault::Kind::garbled, problem, {}};
  }
  hello_ = hello.of<op::Hello>();
  conversation_ = std::move(fresh);
  return *conversation_;
}

Reply Adapter::await(const Request& request) {
  Reply reply = conversation().await(request, options_.timeout, options_.timeout);
  standings_[request.op().index()].answered = true;
  caution_ = std::max(caution_ - 1, 0);
  return reply;
}

void Adapter::ask_each(std::span<const Request> requests, const OnReply& on_reply) {
  const auto abandoned = [&](std::size_t i) {
    return standings_[requests[i].op().index()].abandoned;
  };
  std::size_t queued = 0;
  std::vector<Reply> replies;
  for (std::size_t next = 0; next < requests.size();) {
    replies.clear();
    queued = std::max(queued, next);
    const Stopwatch starting;
    try {
      while (queued < requests.size() && !abandoned(queued) &&
             queued - next < (caution_ > 0 ? 1 : options_.max_in_flight) &&
             (queued == next || conversation().queued_bytes() < kMaxQueuedBytes)) {
        conversation().queue(requests[queued]);
        ++queued;
      }
      replies.push_back(queued == next ? Reply(Status::skipped) : await(requests[next]));
    } catch (Fault& fault) {
      if (fault.kind != Fault::Kind::silent) time_lost_ += starting.elapsed();
      replies = recover(requests.subspan(next, std::max<std::size_t>(queued - next, 1)),
                        std::move(fault));
      queued = next;
    }
    for (Reply& reply : replies) {
      if (on_reply(next++, reply)) continue;
      discard_replies_to(requests.subspan(next, std::max(queued, next) - next));
      return;
    }
  }
}

// They would be in the way of the next request's.
void Adapter::discard_replies_to(std::span<const Request> in_flight) {
  if (in_flight.empty()) return;
  restart();
  try {
    for (const Request& request : in_flight) {
      if (conversation_) await(request);
    }
  } catch (const Fault&) {
    conversation_.reset();
  }
}

// Gives replies to the first of the requests, up to and including the one that is blamed.
std::vector<Reply> Adapter::recover(std::span<const Request> in_flight, Fault fault) {
  const Stopwatch stopwatch;
  bool had_answered = conversation_ && conversation_->replies() > 1;
  conversation_.reset();
  std::vector<Reply> replies;
  bool found = in_flight.size() == 1 || fault.kind == Fault::Kind::garbled;
  // The adapter may have died with replies still in its buffer, so the first request without one
  // need not be the cause. Ask again, one at a time.
  while (!found && replies.size() < in_flight.size()) {
    try {
      conversation().queue(in_flight[replies.size()]);
      replies.push_back(await(in_flight[replies.size()]));
    } catch (Fault& again) {
      fault = std::move(again);
      found = true;
      had_answered = !replies.empty();
      conversation_.reset();
    }
  }
  if (!found) replies.clear();
  const Request& culprit = in_flight[replies.size()];
  const bool is_worth_a_restart = had_answered && standings_[culprit.op().index()].faults < 3;
  if (!found ||
      (fault.kind == Fault::Kind::ended && is_worth_a_restart && !breaks_alone(culprit))) {
    fault.message += ". This request alone does not cause that: it depends on earlier ones";
  }
  time_lost_ += stopwatch.elapsed();
  replies.push_back(blame(culprit, fault));
  return replies;
}

bool Adapter::breaks_alone(const Request& request) {
  try {
    conversation().queue(request);
    await(request);
    return false;
  } catch (const Fault&) {
    conversation_.reset();
    return true;
  }
}

Reply Adapter::blame(const Request& request, const Fault& fault) {
  Standing& standing = standings_[request.op().index()];
  ++standing.faults;
  if (fault.kind == Fault::Kind::silent) ++standing.hangs;
  caution_ = standing.faults >= 3 ? kRequestsAskedSingly : 0;
  const bool takes_too_long =
      options_.gives_up_on_crashes && standing.faults >= 3 &&
      time_lost_ > (standing.answered ? kMaxTimeLost : kMaxTimeLostUnanswered);
  standing.abandoned =
      options_.gives_up && (takes_too_long || standing.hangs >= (standing.answered ? 2 : 1));

  int answered = 0;
  int abandoned = 0;
  int hangs = 0;
  for (const Standing& each : standings_) {
    answered += each.answered ? 1 : 0;
    abandoned += each.abandoned ? 1 : 0;
    hangs += each.hangs;
  }
  if (options_.gives_up && (answered == 0 ? abandoned >= 3 || hangs >= 2 : hangs >= 6)) {
    for (Standing& each : standings_) each.abandoned = true;
  }
  Reply reply(Status::broken, fault.message);
  reply.error_output = fault.error_output;
  reply.timed_out = fault.kind == Fault::Kind::silent;
  return reply;
}

std::optional<std::string> Adapter::finish() {
  if (!conversation_ || !can_restart()) return std::nullopt;
  const auto [extra, end, errors] = conversation_->hang_up(options_.timeout);
  conversation_.reset();
  const std::string last_errors =
      errors.empty() ? "" : "; the end of its standard error:\n" + errors;
  if (extra.empty() && end && !end->status)
    return fmt::format("after its last reply the adapter {}{}", end->how, last_errors);
  if (extra.empty() && !end) {
    notes_.push_back(
        fmt::format("the adapter had not exited {:g} s after the end of its input, and was killed",
                    options_.timeout.count()));
  } else if (extra.empty() && end->status != 0) {
    notes_.push_back(fmt::format("after its last reply the adapter {}{}", end->how, last_errors));
  }
  if (extra.empty()) return std::nullopt;
  return fmt::format(
      "after its last reply the adapter wrote {} to standard output; write "
      "one reply for each request, and logs to standard error",
      in_quotes(extra));
}

}  // namespace posewire::suite
