#include "run/replay.hpp"

#include <fmt/format.h>

#include <chrono>
#include <set>

#include "platform/interrupts.hpp"
#include "protocol/from_json.hpp"
#include "protocol/operations.hpp"
#include "run/check.hpp"
#include "support/escape.hpp"
#include "vectors/sweep_digests.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxOfflineBytes = std::size_t{256} << 20;

// Calls `visit` with the JSON of each line, and adds the place to whatever goes wrong.
template <class Visit>
std::size_t for_each_line(TextFile& file, Visit visit) {
  JsonParser parser;
  std::size_t lines = 0;
  for (bool more = true; more; ++lines) {
    const std::optional<std::string_view> line = file.next_line();
    if (!line) break;
    throw_if_interrupted();
    try {
      more = visit(parser.parse(*line));
    } catch (const InputError& error) {
      file.fail(error.what());
    }
  }
  if (lines == 0) throw InputError(file.name() + " is empty");
  return lines;
}

Request known_request(const JsonValue& json) {
  std::optional<Request> request = read_request(json);
  if (!request) json["op"].reject("an operation of protocol 1");
  return std::move(*request);
}

void score(const std::string& case_id, const Request& request, Reply reply, Scorer& scorer) {
  if (request.op == Op::hello) {
    scorer.results().codec_name = reply.name;
    scorer.results().codec_version = reply.version;
    return;
  }
  if (reply.digest.raw_bytes)
    reply = reply_with(Status::broken, "a file cannot hold a `raw` reply; give `xxh3`");
  if (is_in_scope(scorer.scope(), request))
    scorer.add_answer(case_id, request, expected_answer(request), reply);
}

template <class Run>
Results replay(const std::vector<std::string>& words, RunOptions options, Run run) {
  if (options.scope.level() == Level::behaviour) {
    throw InputError(
        "replay compares answers with the reference's, so it needs --level wire or exact");
  }
  const auto start = std::chrono::steady_clock::now();
  Scorer scorer(std::move(options));
  Results& results = scorer.results();
  results.is_replay = true;
  results.source = shell_command(words);
  try {
    run(scorer);
    if (results.total.cases == 0)
      throw InputError(
          fmt::format("nothing to judge in {}: no answer there is supported and within the scope",
                      results.source));
  } catch (const Interrupted&) {
    results.interrupted = true;
  }
  results.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return scorer.finish([&](Rule rule, const Example& /*example*/) {
    const std::string level = scorer.scope().level() == Level::exact ? "" : "--level wire ";
    return fmt::format("posewire replay --only {} {}{}", rule.id(), level, shell_command(words));
  });
}

std::map<std::int64_t, std::string> replies_by_id(const std::string& path) {
  TextFile file(path);
  std::map<std::int64_t, std::string> replies;
  std::size_t bytes = 0;
  for_each_line(file, [&](const JsonValue& json) {
    const std::int64_t id = json["id"].integer(INT64_MIN, INT64_MAX);
    const auto [entry, is_new] = replies.emplace(id, json.compact());
    if (!is_new) throw InputError(fmt::format("a second reply to request {}", id));
    bytes += entry->second.size() + sizeof *entry;
    if (bytes > kMaxOfflineBytes)
      throw InputError("more replies than the limit of 256 MiB; split the requests");
    return true;
  });
  return replies;
}

// `vectors requests` numbers the cases from 1.
std::optional<std::string> vector_id(std::int64_t id, const Request& request) {
  const std::deque<VectorCase>& cases = golden_vectors().cases();
  if (id < 1 || static_cast<std::size_t>(id) > cases.size()) return std::nullopt;
  const VectorCase& numbered = cases[id - 1];
  return request_json(numbered.request) == request_json(request) ? std::optional(numbered.id)
                                                                 : std::nullopt;
}

// With no hello to go by, an operation is offered if any of its requests got an answer.
class OfflineRun {
 public:
  OfflineRun(const std::string& replies_path, Scorer& scorer)
      : replies_(replies_by_id(replies_path)), scorer_(scorer) {}

  void judge(const std::string& requests_path) {
    TextFile file(requests_path);
    std::set<std::int64_t> seen;
    for_each_line(file, [&](const JsonValue& json) {
      const std::int64_t id = json["id"].integer(INT64_MIN, INT64_MAX);
      if (!seen.insert(id).second)
        throw InputError(fmt::format("a second request with the id {}", id));
      const Request request = known_request(json);
      add(vector_id(id, request).value_or(file.place()), request, id);
      return !scorer_.should_stop();
    });
    if (!replies_.empty() && !scorer_.should_stop()) {
      throw InputError(fmt::format("there is a reply with the id {}, but {} has no such request",
                                   replies_.begin()->first, file.name()));
    }
    for (const auto& [op, declined] : declined_) {
      scorer_.results().unsupported += declined.count;
      if (answered_.test(index_of(op)))
        score(declined.case_id, declined.request, reply_with(Status::unsupported), scorer_);
    }
    OpSet offered = OpSet().set();
    for (const auto& [op, declined] : declined_)
      offered[index_of(op)] = answered_.test(index_of(op));
    scorer_.set_offered(offered);
  }

 private:
  struct Declined {
    std::string case_id;
    Request request;
    std::uint64_t count = 0;
  };

  void add(const std::string& case_id, const Request& request, std::int64_t id) {
    const auto line = replies_.extract(id);
    const Reply reply =
        line ? read_reply(parser_.parse(line.mapped()), request.op)
             : reply_with(Status::broken, fmt::format("the reply to request {} is missing", id));
    if (reply.status == Status::unsupported) {
      ++declined_.try_emplace(request.op, Declined{case_id, request}).first->second.count;
      return;
    }
    answered_.set(index_of(request.op));
    score(case_id, request, reply, scorer_);
  }

  std::map<std::int64_t, std::string> replies_;
  Scorer& scorer_;
  JsonParser parser_;
  OpSet answered_;
  std::map<Op, Declined> declined_;
};

}  // namespace

std::size_t replay_lines(TextFile& file, Scorer& scorer) {
  return for_each_line(file, [&](const JsonValue& line) {
    const JsonValue answer = line["reply"];
    const RequestId asked = read_id(line["request"]);
    const RequestId answered = answer.is_object() ? read_id(answer) : std::nullopt;
    const std::optional<Op> op = find_op(line["request"]["op"].text());
    Reply reply = read_reply(answer, op.value_or(Op::hello));
    scorer.known().note_case(file.place());
    if (reply.status == Status::unsupported) {
      ++scorer.results().unsupported;
      return true;
    }
    if (asked && answered && asked != answered)
      reply = reply_with(Status::broken, fmt::format("the reply's id is {}, and the request's {}",
                                                     *answered, *asked));
    score(file.place(), known_request(line["request"]), reply, scorer);
    return !scorer.should_stop();
  });
}

Results replay_recordings(const std::vector<std::string>& paths, RunOptions options) {
  return replay(paths, std::move(options), [&](Scorer& scorer) {
    for (const std::string& path : paths) {
      TextFile file(path);
      if (!scorer.should_stop()) replay_lines(file, scorer);
    }
  });
}

Results replay_offline(const std::string& requests_path, const std::string& replies_path,
                       RunOptions options) {
  return replay({"--requests", requests_path, replies_path}, std::move(options),
                [&](Scorer& scorer) {
                  note_all_cases(scorer.known());
                  OfflineRun(replies_path, scorer).judge(requests_path);
                });
}

}  // namespace posewire::suite
