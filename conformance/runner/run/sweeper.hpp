#pragma once

#include <map>
#include <optional>

#include "judges/judged_case.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {

// Puts blocks of inputs to one subject, in requests that suit its speed.
class Sweeper {
 public:
  Sweeper(Subject& subject, double timeout_seconds)
      : subject_(subject), timeout_seconds_(timeout_seconds) {}

  // The first piece of the block on which the subject is wrong, or breaks, with its reply.
  std::optional<Exchange> first_wrong_piece(const op::Sweep& block);
  // Halves a wrong piece down to one input, and judges that like any other case.
  JudgedCase bisect(const Exchange& wrong_piece);

 private:
  Word piece_size(const op::Sweep& block) const;
  void learn_speed(const op::Sweep& block);
  Reply ask_timed(const op::Sweep& piece);

  Subject& subject_;
  double timeout_seconds_;
  std::map<std::pair<Swept, int>, Word> piece_sizes_;
};

}  // namespace posewire::suite
