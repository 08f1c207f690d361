#include "run/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "adapter/from_json.hpp"
#include "golden/sweep_digests.hpp"
#include "judges/judge.hpp"
#include "platform/interrupts.hpp"
#include "protocol/sweep.hpp"
#include "run/check.hpp"
#include "support/escape.hpp"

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

// Judges the exchanges of a file, in order.
class Replayer {
 public:
  explicit Replayer(Scorer& scorer) : scorer_(scorer) {}

  // Whether the last `hello` listed it.
  bool was_offered(std::string_view op) const {
    return std::find(offered_.begin(), offered_.end(), op) != offered_.end();
  }

  void note_offered(Op op, bool is_offered) {
    if (lacking_[op.index()] != is_offered) return;
    lacking_.flip(op.index());
    scorer_.adapt_to(~lacking_);
  }

  void add(const std::string& case_id, const Request& recorded, Reply reply) {
    const Request request = with_budget(recorded, scorer_.budget());
    if (const auto* send = request.as<op::Send>())
      scorer_.results().budget = send->budget.value_or(kDefaultBudget);
    if (request.op() == Op("hello")) {
      add_hello(case_id, reply);
      return;
    }
    const auto* sweep = request.as<op::Sweep>();
    if (sweep != nullptr && reply.ok() && reply.of<op::Sweep>().raw)
      reply = {Status::broken, "a file cannot hold a `raw` reply; give `xxh3`"};
    const Scope& scope = scorer_.scope();
    if (!scope.compares(part_of(request)) || !operation_behind(request).serves(scope.role()) ||
        !scope.layout().admits(request))
      return;
    if (sweep != nullptr && reply.ok() && follows_its_ordinary_request(*sweep)) {
      scorer_.add({case_id,
                   part_of(request),
                   {last_, {request, reply}},
                   judge_sweep_by(last_.reply, *sweep, reply)});
      return;
    }
    last_ = {request, std::move(reply), expected_answer(request), lacking_};
    scorer_.add(judge_case(case_id, last_));
  }

 private:
  void add_hello(const std::string& case_id, const Reply& reply) {
    if (!reply.ok()) {
      scorer_.add(fault_between_requests(case_id, printable(reply.why), scorer_.scope()));
      return;
    }
    scorer_.results().codec_name = reply.of<op::Hello>().name;
    scorer_.results().codec_version = reply.of<op::Hello>().version;
    offered_ = reply.of<op::Hello>().ops;
    for (const Op op : Op::all()) note_offered(op, was_offered(op.name()));
  }

  // Then a wrong digest can be blamed as `check` blames it.
  bool follows_its_ordinary_request(const op::Sweep& sweep) const {
    return last_.reply.ok() && last_.request.op() == operation_behind(sweep) &&
           !miscount(last_.request, last_.reply) &&
           output_in(last_.reply, sweep).size() * 4 == output_bytes(sweep) &&
           request_json(last_.request) == request_json(ordinary_request(sweep));
  }

  Scorer& scorer_;
  std::vector<std::string> offered_;
  OpSet lacking_;
  Exchange last_;
};

bool is_a_promised_answer(const JsonValue& json, const Replayer& replayer) {
  if (!replayer.was_offered(json["op"].text())) return false;
  const std::optional<Request> request = read_request(json);
  return request && replayer.was_offered(operation_behind(*request).name());
}

template <class Run>
Results replay(const std::vector<std::string>& words, const RunOptions& options, Run run) {
  if (options.scope.level() == Level::behaviour) {
    throw InputError(
        "replay compares answers with the reference's, so it needs --level wire or exact");
  }
  Scorer scorer(options);
  Results& results = scorer.results();
  results.is_replay = true;
  results.source = shell_command(words);
  note_all_cases(scorer, nullptr);
  try {
    run(scorer);
    if (results.total.cases == 0)
      throw InputError(
          fmt::format("nothing to judge in {}: no answer there is supported and within the scope",
                      results.source));
  } catch (const Interrupted&) {
    results.interrupted = true;
  }
  const auto command = [&](const std::vector<std::string>& narrowing) {
    std::vector<std::string> all = {"posewire", "replay"};
    for (const auto& more : {narrowing, options_of(options, narrowing), words})
      all.insert(all.end(), more.begin(), more.end());
    return shell_command(all);
  };
  if (const std::vector<std::string> narrowing = options_for_a_verdict(results); !narrowing.empty())
    results.advice = command(narrowing);
  return scorer.finish(
      [&](const Failure& failure) { return command(options_to_repeat(results, failure)); });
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
      if (answered_.test(op.index()))
        replayer_.add(declined.case_id, declined.request, Status::unsupported);
    }
    OpSet offered = OpSet().set();
    for (const auto& [op, declined] : declined_) offered[op.index()] = answered_.test(op.index());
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
        line ? read_reply(parser_.parse(line.mapped()), request.op())
             : Reply(Status::broken, fmt::format("the reply to request {} is missing", id));
    replayer_.note_offered(
        request.op(), reply.status != Status::unsupported || answered_.test(request.op().index()));
    if (reply.status == Status::unsupported) {
      if (!request.op().serves(scorer_.scope().role()) || !scorer_.scope().layout().admits(request))
        return;
      ++declined_.try_emplace(request.op(), Declined{case_id, request}).first->second.count;
      return;
    }
    answered_.set(request.op().index());
    replayer_.add(case_id, request, reply);
  }

  std::map<std::int64_t, std::string> replies_;
  Scorer& scorer_;
  Replayer replayer_{scorer_};
  JsonParser parser_;
  OpSet answered_;
  std::map<Op, Declined> declined_;
};

}  // namespace

std::size_t replay_lines(TextFile& file, Scorer& scorer) {
  Replayer replayer(scorer);
  return for_each_line(file, [&](const JsonValue& line) {
    const JsonValue answer = line["reply"];
    const RequestId asked = read_id(line["request"]);
    const RequestId answered = answer.is_object() ? read_id(answer) : std::nullopt;
    Reply reply = read_reply(answer, Op::find(line["request"]["op"].text()).value_or(Op("hello")));
    if (reply.status == Status::unsupported && !is_a_promised_answer(line["request"], replayer)) {
      ++scorer.results().unsupported;
      return true;
    }
    if (asked && answered && asked != answered)
      reply = Reply(Status::broken,
                    fmt::format("the reply's id is {}, and the request's {}", *answered, *asked));
    replayer.add(file.place(), known_request(line["request"]), reply);
    return !scorer.should_stop();
  });
}

Results replay_recordings(const std::vector<std::string>& paths, const RunOptions& options) {
  return replay(paths, options, [&](Scorer& scorer) {
    for (const std::string& path : paths) {
      TextFile file(path);
      if (!scorer.should_stop()) replay_lines(file, scorer);
    }
  });
}

Results replay_offline(const std::string& requests_path, const std::string& replies_path,
                       const RunOptions& options) {
  return replay({"--requests", requests_path, replies_path}, options,
                [&](Scorer& scorer) { OfflineRun(replies_path, scorer).judge(requests_path); });
}

}  // namespace posewire::suite
