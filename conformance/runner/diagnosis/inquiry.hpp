// Fresh requests to the codec under test. Their answers serve the diagnosis, and count for nothing
// in the verdict.
#pragma once

#include <functional>
#include <span>

#include "diagnosis/evidence.hpp"
#include "subject/subject.hpp"
#include "support/random.hpp"

namespace posewire::suite {

class Inquiry {
 public:
  using Wanted = std::function<bool(const Request&)>;

  // With no subject, as in a replay, nothing can be asked.
  Inquiry(Subject* subject, Level level, int budget, std::uint64_t seed)
      : subject_(subject), level_(level), budget_(budget), random_("inquiry", seed) {}

  bool can_ask() const { return subject_ != nullptr; }
  bool can_ask(Op op) const {
    return can_ask() && subject_->offers(op) && breakages_ < kMaxBreakages;
  }
  std::vector<JudgedExchange> ask(std::span<const Request> requests);

  // Variations of the requests that were answered wrongly, and new ones from the properties. Most
  // are those that are `wanted`.
  std::vector<JudgedExchange> ask_around(const Evidence::Answers& answers,
                                         const Wanted& wanted = {});
  std::vector<JudgedExchange> try_again(Rule promise);

 private:
  static constexpr int kMaxBreakages = 12;

  std::vector<Request> candidates(const Evidence::Answers& answers);

  Subject* subject_;
  Level level_;
  int budget_;
  Random random_;
  int breakages_ = 0;
};

}  // namespace posewire::suite
