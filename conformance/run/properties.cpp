#include "run/properties.hpp"

#include <deque>
#include <map>
#include <set>

#include "judges/judge.hpp"
#include "protocol/operations.hpp"
#include "protocol/reference_codec.hpp"
#include "run/seeded_draw.hpp"

namespace posewire::suite {
namespace {

// Shrinking stops after about this many requests of ordinary size.
constexpr std::size_t kShrinkBudget = 4000;
constexpr std::size_t kCostOfACrash = 100;

std::size_t cost_of(const Property& property, const Trial& trial) {
  if (trial.judgement.broke("PRO-1") || trial.skipped) return kCostOfACrash;
  return (trial.transcript.size() + 1) * static_cast<std::size_t>(property.rarity);
}

bool hung(const Trial& trial) {
  return !trial.transcript.empty() && trial.transcript.back().reply.timed_out;
}

class PropertyRun {
 public:
  PropertyRun(const Property& property, Subject& subject, Scorer& scorer)
      : property_(property), id_(property.id()), subject_(subject), scorer_(scorer) {}

  void run(const std::vector<std::uint64_t>& seeds) {
    // The other properties are heavy or restart the codec, and at `behaviour` it may differ.
    if (property_.rarity == 1 && scorer_.scope().level() >= Level::wire && all_as_rehearsed_) {
      run_rehearsed(seeds);
      return;
    }
    for (const std::uint64_t seed : seeds) {
      if (!scorer_.should_stop()) run_live(seed);
    }
  }

 private:
  // Returns whether it failed.
  bool run_live(std::uint64_t seed) {
    SeededDraw draw(seed);
    Trial trial = run_trial(property_, draw, subject_);
    scorer_.add_trial(id_, property_.part, trial);

    const Finding* finding = scorer_.first_counted(property_.part, trial);
    if (finding == nullptr) return false;
    const Rule rule = finding->rule;
    if (hung(trial) || !shrunk_.insert(rule).second) return true;
    shrink_choices(draw.choices(), [&](const Choices& choices) -> std::optional<Choices> {
      if (spent_ > kShrinkBudget) return std::nullopt;
      SeededDraw again(choices);
      Trial smaller = run_trial(property_, again, subject_);
      spent_ += cost_of(property_, smaller);
      if (!smaller.judgement.broke(rule)) return std::nullopt;
      trial = std::move(smaller);
      return again.choices();
    });
    scorer_.add_example(id_, property_.part, trial);
    return true;
  }

  // A trial's requests depend on the replies so far, and waiting for each is slow. So the trials
  // are rehearsed on the reference, and all their requests pipelined. A codec that gives the same
  // replies has had the same trial; where it differs, the trial is run again, live.
  void run_rehearsed(const std::vector<std::uint64_t>& seeds) {
    LocalSubject reference([] { return std::make_unique<ReferenceCodec>(); });
    std::deque<Trial> rehearsals;
    std::vector<const Request*> requests;
    std::vector<std::pair<std::size_t, const Exchange*>> origins;
    for (const std::uint64_t seed : seeds) {
      SeededDraw draw(seed);
      for (const Exchange& exchange :
           rehearsals.emplace_back(run_trial(property_, draw, reference)).transcript) {
        if (!subject_.offers(exchange.request.op)) continue;
        requests.push_back(&exchange.request);
        origins.emplace_back(rehearsals.size() - 1, &exchange);
      }
    }
    std::map<std::size_t, std::pair<const Exchange*, Reply>> first_differences;
    subject_.ask_each(requests, [&](std::size_t index, const Reply& reply) {
      const auto [trial, exchange] = origins[index];
      if (!same_answer(reply, exchange->reply))
        first_differences.try_emplace(trial, exchange, reply);
      return true;
    });
    all_as_rehearsed_ = first_differences.empty();

    for (std::size_t trial = 0; trial < seeds.size() && !scorer_.should_stop(); ++trial) {
      const auto differing = first_differences.find(trial);
      if (differing == first_differences.end()) {
        scorer_.add_trial(id_, property_.part, rehearsals[trial]);
      } else if (!run_live(seeds[trial])) {
        note_if_wrong(*differing->second.first, differing->second.second);
      }
    }
  }

  // A wrong answer counts even if it does not come again.
  void note_if_wrong(const Exchange& rehearsed, const Reply& got) {
    if (got.status == Status::skipped) return;
    const Trial alone{judge(rehearsed.request, rehearsed.reply, got), {{rehearsed.request, got}}};
    const Part part = part_of(rehearsed.request);
    if (scorer_.first_counted(part, alone) != nullptr) scorer_.add_trial(id_, part, alone);
  }

  const Property& property_;
  std::string id_;
  Subject& subject_;
  Scorer& scorer_;
  bool all_as_rehearsed_ = true;
  std::size_t spent_ = 0;
  std::set<Rule> shrunk_;
};

}  // namespace

void run_property(const Property& property, std::uint64_t seed, std::uint64_t cases,
                  Subject& subject, Scorer& scorer) {
  constexpr std::uint64_t kBatch = 50;
  // A stream of seeds for each property, so that --only changes no input.
  Random random(property.id(), seed);
  PropertyRun run(property, subject, scorer);
  std::uint64_t left = property.rarity == 0 ? 1 : (cases + property.rarity - 1) / property.rarity;
  while (left > 0 && !scorer.should_stop()) {
    std::vector<std::uint64_t> seeds(std::min(left, kBatch));
    for (std::uint64_t& each : seeds) each = random.next();
    left -= seeds.size();
    run.run(seeds);
  }
}

}  // namespace posewire::suite
