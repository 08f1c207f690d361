#pragma once

#include <array>
#include <deque>
#include <map>

#include "judges/judged_case.hpp"

namespace posewire::suite {

struct JudgedExchange : Exchange {
  // The rules that the reply broke at the run's level, each with the request as far as it takes.
  std::map<Rule, Request> broken;
  std::size_t size = 0;

  static JudgedExchange of(const Exchange& exchange, const Judgement& judgement, Level level);
  // A sender's bytes are its own choice.
  bool is_wrong() const {
    return request.op() == Op("send") ? !broken.empty() : !broken.empty() || differs();
  }
};

// A codec's answers, for finding what its failures share and for testing hypotheses. It holds most
// of a default run, and stops growing after that.
class Evidence {
 public:
  struct Answers {
    std::deque<JudgedExchange> wrong;
    std::deque<JudgedExchange> right;
    std::array<std::size_t, 2> bytes{};  // roughly, of each list

    void keep(JudgedExchange seen) { (seen.is_wrong() ? wrong : right).push_back(std::move(seen)); }
  };

  explicit Evidence(Level level) : level_(level) {}

  Level level() const { return level_; }
  void add(const JudgedCase& judged);

  Answers& of(Op op) { return operations_[op.index()]; }
  const Answers& of(Op op) const { return operations_[op.index()]; }
  // The trials of a promise, each seen through one request, where there is no reference to compare
  // that with.
  Answers& of(Rule promise) { return promises_[promise]; }
  static std::optional<JudgedExchange> of_trial(const JudgedCase& trial, Rule promise);

 private:
  void keep_if_there_is_room(Answers& answers, JudgedExchange seen);

  Level level_;
  std::array<Answers, kOps> operations_;
  std::map<Rule, Answers> promises_;
  std::size_t bytes_in_all_ = 0;
  RuleSet rules_kept_;
};

}  // namespace posewire::suite
