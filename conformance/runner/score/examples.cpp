#include "score/examples.hpp"

#include <algorithm>
#include <utility>

#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"
#include "diagnosis/story.hpp"
#include "judges/judge.hpp"
#include "knobs/simplify.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kWorthMeasuringAsJson = 10'000;

}  // namespace

void Examples::add(const JudgedCase& judged, const FindingInScope& scoped_finding) {
  const Finding& finding = *scoped_finding.finding;
  std::vector<std::string>& ids = case_ids_[finding.rule];
  // A property's trials have one id, and its siblings' cases come in between.
  const auto recent = ids.end() - std::min<std::ptrdiff_t>(std::ssize(ids), 32);
  if (ids.size() <= kMaxKnownEntries && std::find(recent, ids.end(), judged.id) == ids.end())
    ids.push_back(judged.id);

  const bool is_of_a_promise = judged.promise == finding.rule && !finding.exchange;
  Smallest kept{{judged.exchanges, is_of_a_promise},
                finding.message,
                finding.smaller,
                judged.id,
                {scoped_finding.known, 0, 0},
                {judged.needs_history && is_of_a_promise ? Repeats::after_earlier_requests
                                                         : Repeats::always}};
  if (finding.exchange) kept.exchanges = {judged.exchanges.at(*finding.exchange)};
  for (const Exchange& exchange : kept.exchanges) {
    const Request& shown = finding.smaller ? *finding.smaller : exchange.request;
    const std::size_t size = size_of(shown);
    std::get<1>(kept.rank) = shown.op().index();  // the earlier, the less it leans on
    std::get<2>(kept.rank) += size < kWorthMeasuringAsJson ? request_json(shown).size() : 3 * size;
  }
  const auto best = smallest_.find(finding.rule);
  if (best != smallest_.end() && kept.rank >= best->second.rank) return;
  if (!kept.exchanges.empty()) {
    if (const std::optional<Request>& first = firsts_[kept.exchanges.back().request.op().index()])
      kept.just_before = {*first};
  }
  kept.just_before.insert(kept.just_before.end(), recent_.begin(), recent_.end());
  smallest_.insert_or_assign(finding.rule, std::move(kept));
}

// What a codec remembers is most often the last few requests, or the first of a kind.
void Examples::note_asked(const JudgedCase& judged) {
  constexpr std::size_t kRemembered = 16;
  for (const Exchange& exchange : judged.exchanges) {
    if (!exchange.reply.answered()) continue;
    std::optional<Request>& first = firsts_[exchange.request.op().index()];
    if (!first) first = exchange.request;
    if (recent_.size() == kRemembered) recent_.pop_front();
    recent_.push_back(exchange.request);
  }
}

void Examples::settle(Inquiry& inquiry, Evidence& evidence) {
  for (auto& [rule, kept] : smallest_) {
    if (kept.exchanges.empty() || kept.exchanges.back().reply.timed_out) continue;
    if (kept.is_of_a_promise || kept.exchanges.size() > 1) {
      try_trial_again(kept, inquiry);
    } else {
      shrink(rule, kept, inquiry, evidence);
    }
  }
}

// Its answers may be in a layout of the codec's own, so they are compared only with themselves.
void Examples::try_trial_again(Smallest& kept, Inquiry& inquiry) {
  std::vector<Request> requests;
  for (const Exchange& exchange : kept.exchanges) requests.push_back(exchange.request);
  inquiry.allow_breakages(2);
  const std::vector<Inquiry::Answer> again = inquiry.ask_afresh(requests);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const Reply& first = kept.exchanges[i].reply;
    if (!again[i] || same_answer(again[i].value().reply, first)) continue;
    std::vector<Request> earlier = kept.just_before;
    earlier.insert(earlier.end(), requests.begin(),
                   requests.begin() + static_cast<std::ptrdiff_t>(i));
    const Reply usual = again[i].value().reply;
    kept.repetition = repetition_of(
        requests[i], [&](const JudgedExchange& each) { return !same_answer(each.reply, usual); },
        earlier, inquiry);
    kept.repetition.earlier.clear();
    return;
  }
}

void Examples::shrink(Rule rule, Smallest& kept, Inquiry& inquiry, Evidence& evidence) {
  RuleSet last_broken;
  const auto take_if_it_breaks = [&](const Inquiry::Answer& answer) {
    last_broken.reset();
    if (!answer) return false;
    evidence.add(*answer);
    for (const Finding& finding : answer->findings) {
      last_broken.set(finding.rule.index());
      if (finding.rule != rule) continue;
      kept.exchanges = {*answer};
      kept.message = finding.message;
    }
    return last_broken.test(rule.index());
  };
  const auto breaks_the_rule = [&](const Request& request) {
    return take_if_it_breaks(inquiry.ask(request));
  };
  const auto repetition = [&](const Request& request) {
    return repetition_of(
        request, [&](const JudgedExchange& each) { return each.broken.contains(rule); },
        kept.just_before, inquiry);
  };

  const std::optional<Request> part = std::exchange(kept.smaller, std::nullopt);
  if (!part || repetition(*part).repeats != Repeats::always || !breaks_the_rule(*part))
    kept.repetition = repetition(kept.exchanges[0].request);
  // At `behaviour`, with bytes taken away it might no longer be the codec's own output.
  const Smallest before = kept;
  if (kept.repetition.repeats != Repeats::always || evidence.level() < Level::wire ||
      before.exchanges[0].request.op() == Op("sweep"))
    return;
  inquiry.allow_breakages(30);
  const Request shorter = shrunk(before.exchanges[0].request, breaks_the_rule, allowance_);
  std::size_t share = allowance_to_simplify_ / 4;
  allowance_to_simplify_ -= share;
  inquiry.allow_breakages(30);
  const Request smallest = simplified(shorter, breaks_the_rule, share);
  allowance_to_simplify_ += share;
  inquiry.allow_breakages(10);
  if (!take_if_it_breaks(inquiry.ask_alone(smallest))) kept = before;

  // An operation leans on the rules of earlier chapters, and a receiver on many of its own, so the
  // one that was blamed may be a bystander.
  const Smallest settled = kept;
  RuleSet at_the_least = RuleSet().set(rule.index());
  shrunk(
      smallest,
      [&](const Request& request) {
        breaks_the_rule(request);
        if (last_broken.any()) at_the_least = last_broken;
        return last_broken.any();
      },
      allowance_);
  kept = settled;
  for (const Rule other : Rule::all()) {
    const bool is_further_on = other > rule && other.chapter_file() != rule.chapter_file();
    if (other != rule && at_the_least.test(other.index()) &&
        (is_further_on || (is_script(smallest) && smallest.op() != Op("send"))))
      kept.shrinks_to = other;
  }
}

std::vector<Failure> Examples::failures() const {
  std::vector<Failure> failures;
  for (const auto& [rule, kept] : smallest_) {
    Example example{kept.case_id, kept.message};
    for (const Request& request : kept.repetition.earlier)
      example.requests.push_back(request_json(request, std::ssize(example.requests) + 1));
    for (const Exchange& exchange : kept.exchanges) {
      const auto id = static_cast<std::int64_t>(example.requests.size() + 1);
      example.requests.push_back(request_json(kept.smaller.value_or(exchange.request), id));
      example.op = operation_behind(exchange.request);
      example.reply = kept.smaller ? "" : reply_json(exchange.reply, id);
    }
    example.repeats = kept.repetition.repeats;
    if (!kept.repetition.finding.empty()) example.message.lines.push_back(kept.repetition.finding);
    if (!kept.exchanges.empty()) example.story = story_of(kept.exchanges.back(), kept.message);
    failures.push_back({rule, case_ids_.at(rule), std::move(example)});
    failures.back().has_all_case_ids = case_ids_.at(rule).size() <= kMaxKnownEntries;
  }
  return failures;
}

std::map<Rule, Counterexample> Examples::counterexamples() const {
  return {smallest_.begin(), smallest_.end()};
}

}  // namespace posewire::suite
