#include "diagnosis/inquiry.hpp"

#include <algorithm>

#include "cases/script_edits.hpp"
#include "cases/seeded_draw.hpp"
#include "cases/variations.hpp"
#include "judges/judge.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kCandidates = 400;
constexpr std::size_t kAsked = 160;
constexpr std::size_t kBytesOfCandidates = std::size_t{2} << 20;

}  // namespace

std::vector<JudgedExchange> Inquiry::ask(std::span<const Request> requests) {
  std::vector<JudgedExchange> exchanges_seen;
  if (requests.empty() || !can_ask(requests[0].op())) return exchanges_seen;
  subject_->ask_each(requests, [&](std::size_t index, const Reply& reply) {
    const Exchange exchange = subject_->exchange(requests[index], reply);
    if (reply.status != Status::skipped && exchange.expected.answered())
      exchanges_seen.push_back(JudgedExchange::of(exchange, judge(exchange), level_));
    // Each costs a restart, and a hang the whole timeout.
    if (reply.status == Status::broken) breakages_ += reply.timed_out ? kMaxBreakages : 1;
    return breakages_ < kMaxBreakages;
  });
  return exchanges_seen;
}

std::vector<Request> Inquiry::candidates(const Evidence::Answers& answers) {
  std::vector<std::pair<std::size_t, Request>> failing;
  for (const JudgedExchange& each : answers.wrong) {
    if (each.reply.timed_out) return {};
    const Request& request = each.broken.empty() ? each.request : each.broken.begin()->second;
    failing.emplace_back(size_of(request), request);
  }
  sort_by(failing, [](const auto& each) { return each.first; });
  const Op op = failing.front().second.op();
  std::vector<const Property*> properties;
  for (const Property& property : all_properties()) {
    if (!property.promise && property.rarity > 0 && property.ops == std::vector{op})
      properties.push_back(&property);
  }

  std::vector<Request> requests;
  std::size_t bytes = 0;
  for (std::size_t tries = 0;
       tries < 2 * kCandidates && requests.size() < kCandidates && bytes < kBytesOfCandidates;
       ++tries) {
    const std::size_t among = 1 + random_.below(failing.size());  // so the small ones come oftener
    const Request& start = failing[random_.below(among)].second;
    SeededDraw draw(random_.next());
    const Request request =
        tries % 8 == 7 && !properties.empty()
            ? drawn_requests(*properties[random_.below(properties.size())], draw).at(0)
            : varied(start, random_);
    bytes += size_of(request);
    if (is_lawful(request)) requests.push_back(with_budget(request, budget_));
  }
  return requests;
}

std::vector<JudgedExchange> Inquiry::ask_around(const Evidence::Answers& answers,
                                                const Wanted& wanted) {
  if (answers.wrong.empty()) return {};
  const Op op = answers.wrong[0].request.op();
  // In a layout of the codec's own, only its tables can be compared.
  if (!can_ask(op) || op == Op("sweep") || (level_ == Level::behaviour && op != Op("table")))
    return {};
  std::vector<Request> requests = candidates(answers);
  const auto rest = requests.begin() + std::min<std::ptrdiff_t>(std::ssize(requests), kAsked / 4);
  if (wanted) std::stable_partition(rest, requests.end(), wanted);
  requests.resize(std::min(requests.size(), kAsked));
  return ask(requests);
}

std::vector<JudgedExchange> Inquiry::try_again(Rule promise) {
  constexpr int kTrials = 40;
  std::vector<JudgedExchange> exchanges_seen;
  for (const Property& property : all_properties()) {
    if (!can_ask() || property.promise != promise || property.rarity != 1 ||
        !property.can_run(*subject_, level_))
      continue;
    for (int i = 0; i < kTrials && breakages_ < kMaxBreakages; ++i) {
      SeededDraw draw(random_.next());
      const JudgedCase trial = run_trial(property, draw, subject_, level_);
      if (trial.skipped || trial.judgement.broke("PRO-1")) {
        breakages_ = kMaxBreakages;
      } else if (std::optional<JudgedExchange> seen = Evidence::of_trial(trial, promise)) {
        exchanges_seen.push_back(std::move(*seen));
      }
    }
  }
  return exchanges_seen;
}

}  // namespace posewire::suite
