#pragma once

#include "score/scorer.hpp"

namespace posewire::suite {

// A codec that does real work, such as playing a clip, and has each answer judged on the way.
class JudgedCodec {
 public:
  // Thrown when an answer is too wrong to go on with.
  struct Unusable {};

  // Throws InputError if the subject lacks one of `ops`.
  JudgedCodec(Subject& subject, Level level, std::initializer_list<Op> ops);

  Reply ask(const Request& request);
  Results finish() { return scorer_.finish(); }

 private:
  Subject& subject_;
  Scorer scorer_;
  std::uint64_t asked_ = 0;
};

}  // namespace posewire::suite
