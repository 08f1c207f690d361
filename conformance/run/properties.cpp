#include "run/properties.hpp"

#include <rapidcheck.h>

#include <exception>
#include <set>

namespace posewire::suite {
namespace {

// Shrinking stops after about this many requests of ordinary size.
constexpr std::size_t kShrinkBudget = 4000;
constexpr std::size_t kCostOfACrash = 100;

class RapidDraw : public Draw {
 public:
  int between(int least, int most) override { return *in_range(least, most); }
  Word word() override { return *any_word(); }
  std::vector<int> numbers(std::size_t most_items, int least, int most) override {
    return list(most_items, in_range(least, most));
  }
  std::vector<Word> words(std::size_t most_items) override { return list(most_items, any_word()); }

 private:
  static rc::Gen<int> in_range(int least, int most) {
    return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
  }
  static rc::Gen<Word> any_word() {
    return rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Word>());
  }

  // A third of the lists come out full.
  template <class T>
  static std::vector<T> list(std::size_t most_items, rc::Gen<T> item) {
    std::vector<T> items = *rc::gen::resize(static_cast<int>(most_items * 3 / 2),
                                            rc::gen::container<std::vector<T>>(std::move(item)));
    items.resize(std::min(items.size(), most_items));
    return items;
  }
};

// Opaque to RapidCheck, which would otherwise try to print it and copy it.
struct Attempt {
  std::shared_ptr<const Trial> trial = std::make_shared<Trial>();
  std::exception_ptr escaped;

  const Trial& get() const {
    if (escaped) std::rethrow_exception(escaped);
    return *trial;
  }
};

std::size_t cost_of(const Property& property, const Trial& trial) {
  if (trial.judgement.broke("PRO-1") || trial.skipped) return kCostOfACrash;
  return (trial.transcript.size() + 1) * static_cast<std::size_t>(property.rarity);
}

bool hung(const Trial& trial) {
  return !trial.transcript.empty() && trial.transcript.back().reply.timed_out;
}

}  // namespace

void run_property(const Property& property, std::uint64_t seed, std::uint64_t cases,
                  Subject& subject, Scorer& scorer) {
  const std::string id = property.id();
  std::size_t spent = 0;
  bool shrinking = false;
  const rc::Gen<Attempt> attempts = rc::gen::exec([&] {
    Attempt attempt;
    if (shrinking && spent > kShrinkBudget) return attempt;
    try {
      RapidDraw draw;
      attempt.trial = std::make_shared<Trial>(run_trial(property, draw, subject));
      if (shrinking) spent += cost_of(property, *attempt.trial);
    } catch (...) {
      attempt.escaped = std::current_exception();
    }
    return attempt;
  });

  // A seed for each property, so that --only changes no input.
  Random seeds(id, seed);
  std::set<Rule> shrunk;
  const std::uint64_t runs =
      property.rarity == 0 ? 1 : (cases + property.rarity - 1) / property.rarity;
  for (std::uint64_t run = 0; run < runs && !scorer.should_stop(); ++run) {
    shrinking = false;
    const rc::Shrinkable<Attempt> shrinkable = attempts(rc::Random(seeds.next()), rc::kNominalSize);
    const Attempt attempt = shrinkable.value();
    const Trial& trial = attempt.get();
    scorer.add_trial(id, property.part, trial);

    const Finding* finding = scorer.first_counted(property.part, trial);
    if (finding == nullptr || hung(trial) || !shrunk.insert(finding->rule).second) continue;
    shrinking = true;
    const auto still_fails = [&](const Attempt& smaller) {
      return smaller.get().judgement.broke(finding->rule);
    };
    scorer.add_example(id, property.part,
                       rc::shrinkable::findLocalMin(shrinkable, still_fails).first.get());
  }
}

}  // namespace posewire::suite
