#include "run/properties.hpp"

#include <deque>
#include <future>
#include <map>

#include "cases/seeded_draw.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// Shrinking stops after about this many requests of ordinary size.
constexpr std::size_t kShrinkBudget = 4000;
constexpr std::size_t kCostOfACrash = 100;

// A stream of seeds for each property, so that --only changes no input.
class Seeds {
 public:
  Seeds(const Property& property, std::uint64_t seed, std::uint64_t cases)
      : random_(property.id(), seed),
        left_(property.rarity == 0 ? 1 : (cases + property.rarity - 1) / property.rarity) {}

  bool empty() const { return left_ == 0; }
  std::uint64_t batches() const { return (left_ + kBatch - 1) / kBatch; }
  std::vector<std::uint64_t> take() {
    std::vector<std::uint64_t> seeds(std::min(left_, kBatch));
    for (std::uint64_t& each : seeds) each = random_.next();
    left_ -= seeds.size();
    return seeds;
  }

 private:
  static constexpr std::uint64_t kBatch = 100;

  Random random_;
  std::uint64_t left_;
};

// Of a property with a promise.
class PropertyRun {
 public:
  PropertyRun(const Property& property, Subject& subject, Scorer& scorer)
      : property_(property), subject_(subject), scorer_(scorer) {}

  void run(const std::vector<std::uint64_t>& seeds) {
    // The other properties are heavy or restart the codec, and at `behaviour` it may differ.
    if (property_.rarity == 1 && level() >= Level::wire && all_as_rehearsed_) {
      run_rehearsed(seeds);
      return;
    }
    for (const std::uint64_t seed : seeds) {
      if (!scorer_.should_stop()) scorer_.add(live_trial(seed));
    }
  }

 private:
  Level level() const { return scorer_.scope().level(); }

  SeededDraw draw_from(auto source) const {
    SeededDraw draw(std::move(source));
    draw.layout = &scorer_.scope().layout();
    return draw;
  }

  RuleSet broken_in_scope(const JudgedCase& trial) const {
    RuleSet rules;
    for (const FindingInScope& scoped_finding : findings_in_scope(trial, scorer_.scope()))
      rules.set(scoped_finding.finding->rule.index());
    return rules;
  }

  // The first trial that breaks a rule is shrunk, for as long as it breaks all that it did.
  JudgedCase live_trial(std::uint64_t seed) {
    SeededDraw draw = draw_from(seed);
    JudgedCase trial = run_trial(property_, draw, &subject_, level());
    const RuleSet broken = broken_in_scope(trial);
    if (property_.rarity == 0 || (broken & ~shrunk_).none() ||
        trial.exchanges.back().reply.timed_out)
      return trial;
    shrunk_ |= broken;
    shrink_choices(draw.choices(), [&](const Choices& choices) -> std::optional<Choices> {
      if (spent_ > kShrinkBudget) return std::nullopt;
      SeededDraw again = draw_from(choices);
      JudgedCase smaller = run_trial(property_, again, &subject_, level());
      spent_ += smaller.judgement.broke("PRO-1") || smaller.skipped
                    ? kCostOfACrash
                    : (smaller.exchanges.size() + 1) * property_.rarity;
      if ((broken & ~broken_in_scope(smaller)).any()) return std::nullopt;
      trial = std::move(smaller);
      return again.choices();
    });
    return trial;
  }

  // A trial's requests depend on the replies so far, and waiting for each is slow. So the trials
  // are rehearsed on the reference, and all their requests pipelined. A codec that gives the same
  // replies has had the same trial; where it differs, the trial is run again, live.
  void run_rehearsed(const std::vector<std::uint64_t>& seeds) {
    std::deque<JudgedCase> rehearsals;
    std::vector<Request> requests;
    std::vector<std::pair<std::size_t, const Exchange*>> origins;
    for (const std::uint64_t seed : seeds) {
      SeededDraw draw = draw_from(seed);
      for (const Exchange& exchange :
           rehearsals.emplace_back(run_trial(property_, draw, nullptr, level())).exchanges) {
        if (!subject_.offers(exchange.request.op())) continue;
        requests.push_back(exchange.request);
        origins.emplace_back(rehearsals.size() - 1, &exchange);
      }
    }
    std::map<std::size_t, Exchange> first_differences;
    subject_.ask_each(requests, [&](std::size_t index, const Reply& reply) {
      const auto [trial, rehearsed] = origins[index];
      if (!same_answer(reply, rehearsed->reply))
        first_differences.try_emplace(trial, Exchange{rehearsed->request, reply, rehearsed->reply});
      return true;
    });
    all_as_rehearsed_ = first_differences.empty();

    for (std::size_t trial = 0; trial < seeds.size() && !scorer_.should_stop(); ++trial) {
      const auto differing = first_differences.find(trial);
      if (differing == first_differences.end()) {
        scorer_.add(rehearsals[trial]);
        continue;
      }
      // A wrong answer counts even if it does not come again.
      const JudgedCase again = live_trial(seeds[trial]);
      const JudgedCase alone = judge_case(property_.id(), differing->second);
      scorer_.add(broken_in_scope(again).none() && broken_in_scope(alone).any() ? alone : again);
    }
  }

  const Property& property_;
  Subject& subject_;
  Scorer& scorer_;
  bool all_as_rehearsed_ = true;
  std::size_t spent_ = 0;
  RuleSet shrunk_;
};

}  // namespace

void run_requests(const std::vector<NamedRequest>& cases, Subject& subject, Scorer& scorer) {
  std::vector<Request> requests;
  requests.reserve(cases.size());
  for (const NamedRequest& each : cases) requests.push_back(each.request);
  const OpSet lacking = ~subject.offered();
  subject.ask_each(requests, [&](std::size_t index, const Reply& reply) {
    const auto& [id, request, expected, cell] = cases[index];
    JudgedCase judged = judge_case(
        id, {request, reply, expected.answered() ? expected : reference_answer(request), lacking});
    judged.cell = cell;
    scorer.add(judged);
    return !scorer.should_stop();
  });
}

void run_properties(const std::vector<const Property*>& properties, std::uint64_t seed,
                    std::uint64_t cases, Subject& subject, Scorer& scorer) {
  const Asking asking(scorer.scope(), subject.offered(), scorer.budget());
  const GameLayout& layout = scorer.scope().layout();
  const int budget = scorer.budget();
  // Drawing cases and answering them by the reference is half of the runner's work, so the next
  // batch is made while this one is asked.
  std::size_t drawing = 0;
  std::uint64_t trials = 0;
  std::optional<Seeds> seeds;
  const auto next_batch = [&]() -> std::vector<NamedRequest> {
    while (!seeds || seeds->empty()) {
      while (properties.at(drawing)->promise) ++drawing;
      seeds.emplace(*properties[drawing++], seed, cases);
      trials = 0;
    }
    const Property& property = *properties[drawing - 1];
    std::vector<NamedRequest> batch;
    for (const std::uint64_t each : seeds->take()) {
      SeededDraw draw(each);
      draw.layout = &layout;
      draw.trial = trials++;
      for (const Request& request : drawn_requests(property, draw, budget))
        asking.add(property.id(), request, batch);
    }
    for (NamedRequest& each : batch) each.expected = reference_answer(each.request);
    return batch;
  };
  std::uint64_t batches = 0;
  for (const Property* property : properties)
    batches += property->promise ? 0 : Seeds(*property, seed, cases).batches();
  std::future<std::vector<NamedRequest>> ahead;
  const auto start_next = [&] {
    if (batches > 0) ahead = std::async(std::launch::async, next_batch), --batches;
  };

  start_next();
  for (const Property* property : properties) {
    PropertyRun run(*property, subject, scorer);
    Seeds own(*property, seed, cases);
    for (std::uint64_t left = own.batches(); left > 0 && !scorer.should_stop(); --left) {
      if (property->promise) {
        run.run(own.take());
      } else {
        const std::vector<NamedRequest> batch = ahead.get();
        start_next();
        run_requests(batch, subject, scorer);
      }
    }
  }
}

}  // namespace posewire::suite
