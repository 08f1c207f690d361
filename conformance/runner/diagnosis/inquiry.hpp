// Fresh requests to the codec under test. Their answers serve the diagnosis, and count for nothing
// in the verdict.
#pragma once

#include <functional>
#include <span>

#include "diagnosis/evidence.hpp"
#include "rules/scope.hpp"
#include "subject/subject.hpp"
#include "support/random.hpp"

namespace posewire::suite {

class Inquiry {
 public:
  using Wanted = std::function<bool(const Request&)>;
  // Nothing if the request is not one for this codec, or it can no longer be asked.
  using Answer = std::optional<JudgedExchange>;

  // With no subject, as in a replay, nothing can be asked.
  Inquiry(Subject* subject, const Scope& scope, int budget, std::uint64_t seed)
      : subject_(subject), scope_(scope), budget_(budget), random_("inquiry", seed) {}

  bool can_ask() const { return subject_ != nullptr; }
  bool can_ask(Op op) const {
    return can_ask() && subject_->offers(op) && breakages_ < kMaxBreakages;
  }
  // Each costs a restart, so each step of a diagnosis may cause only so many.
  void allow_breakages(int count) {
    breakages_ = has_hung_ ? kMaxBreakages : kMaxBreakages - count;
  }

  std::vector<Answer> ask(std::span<const Request> requests);
  Answer ask(const Request& request) { return ask({&request, 1})[0]; }
  // These two start the codec again first.
  std::vector<Answer> ask_afresh(std::span<const Request> requests);
  Answer ask_alone(const Request& request) { return ask_afresh({&request, 1})[0]; }

  // Variations of the requests that were answered wrongly, and new ones from the properties. Most
  // are those that are `wanted`.
  std::vector<JudgedExchange> ask_around(const Evidence::Answers& answers,
                                         const Wanted& wanted = {});

 private:
  static constexpr int kMaxBreakages = 40;

  std::vector<Request> candidates(const Evidence::Answers& answers);

  Subject* subject_;
  const Scope& scope_;
  int budget_;
  Random random_;
  int breakages_ = 0;
  bool has_hung_ = false;
};

}  // namespace posewire::suite
