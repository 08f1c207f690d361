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
  // Than the reference's, even if that is tolerated. A sender's bytes are its own choice.
  bool is_another_answer = false;
  std::vector<Finding> findings;

  static JudgedExchange of(const Exchange& exchange, const Judgement& judgement, Level level);
  bool is_wrong() const { return !broken.empty() || is_another_answer; }
};

// A codec's answers, for testing hypotheses. It holds most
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
  void add(const JudgedExchange& seen) { keep_if_there_is_room(of(seen.request.op()), seen); }

  Answers& of(Op op) { return operations_[op.index()]; }
  const Answers& of(Op op) const { return operations_[op.index()]; }

 private:
  void keep_if_there_is_room(Answers& answers, JudgedExchange seen);

  Level level_;
  std::array<Answers, kOps> operations_;
  std::size_t bytes_in_all_ = 0;
  RuleSet rules_kept_;
};

}  // namespace posewire::suite
