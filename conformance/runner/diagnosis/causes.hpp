// A cause is named only if the variant codec with that mistake gives every answer that the codec
// gave, and then predicts its answers to fresh requests.
#pragma once

#include <map>

#include "diagnosis/hypotheses.hpp"
#include "diagnosis/inquiry.hpp"
#include "results/results.hpp"

namespace posewire::suite {

class Causes {
 public:
  Causes(Evidence& evidence, Inquiry& inquiry, const Variant& hidden);

  std::optional<Cause> of(Op op) const;

 private:
  bool is_spoilt(Op op) const;
  std::optional<Op> right_in_spite_of(const Variant& mistakes, Op op) const;
  void explain_operation(Op op);
  bool predicts_fresh_answers(Explanation& explanation, Op op);

  Evidence& evidence_;
  Inquiry& inquiry_;
  std::vector<Quirk> catalogue_;
  Variant known_;
  std::vector<Cause> cause_of_known_;
  std::map<Op, Cause> cause_of_op_;
};

}  // namespace posewire::suite
