#include "diagnosis/inquiry.hpp"

#include <algorithm>

#include "cases/script_edits.hpp"
#include "cases/seeded_draw.hpp"
#include "judges/judge.hpp"
#include "knobs/edge_requests.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kCandidates = 400;
constexpr std::size_t kAsked = 160;
constexpr std::size_t kBytesOfCandidates = std::size_t{2} << 20;

Request varied(const Request& request, Random& random) {
  const int chance = random.between(2, 60);
  return turned(with_related_values(request, random), [&](const Knob& knob) {
    const Scale scale = knob.quantity->scale;
    if (scale == Scale::size || scale == Scale::presence || !random.percent(chance))
      return knob.value;
    const std::int64_t reach = scale == Scale::floating ? 1 << 23 : knob.most - knob.least;
    const std::int64_t least = std::max(knob.least, knob.value - reach);
    return least + static_cast<std::int64_t>(random.next() %
                                             (std::min(knob.most, knob.value + reach) - least + 1));
  });
}

}  // namespace

std::vector<Inquiry::Answer> Inquiry::ask(std::span<const Request> requests) {
  std::vector<Answer> answers(requests.size());
  std::vector<Request> sent;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (!can_ask(requests[i].op()) || !is_lawful(requests[i]) ||
        !scope_.layout().admits(requests[i]))
      continue;
    sent.push_back(requests[i]);
    places.push_back(i);
  }
  if (sent.empty()) return answers;
  subject_->ask_each(sent, [&](std::size_t index, const Reply& reply) {
    const Exchange exchange = subject_->exchange(sent[index], reply);
    if (reply.status != Status::skipped && exchange.expected.answered())
      answers[places[index]] = JudgedExchange::of(exchange, judge(exchange), scope_.level());
    has_hung_ = has_hung_ || reply.timed_out;  // each costs the whole timeout
    if (reply.status == Status::broken) breakages_ += has_hung_ ? kMaxBreakages : 1;
    return breakages_ < kMaxBreakages;
  });
  return answers;
}

std::vector<Inquiry::Answer> Inquiry::ask_afresh(std::span<const Request> requests) {
  if (can_ask()) subject_->restart();
  return ask(requests);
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
    if (!property.promise && property.rarity > 0 && property.trait == Property::Trait::none &&
        property.ops == std::vector{op})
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
    draw.layout = &scope_.layout();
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
  allow_breakages(6);
  if (!can_ask(op) || op == Op("sweep")) return {};
  std::vector<Request> requests = candidates(answers);
  const auto rest = requests.begin() + std::min<std::ptrdiff_t>(std::ssize(requests), kAsked / 4);
  if (wanted) std::stable_partition(rest, requests.end(), wanted);
  requests.resize(std::min(requests.size(), kAsked));
  std::vector<JudgedExchange> seen;
  for (Answer& answer : ask(requests)) {
    if (answer) seen.push_back(std::move(*answer));
  }
  return seen;
}

}  // namespace posewire::suite
