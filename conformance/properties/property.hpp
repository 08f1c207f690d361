#pragma once

#include <optional>
#include <vector>

#include "cases/draw.hpp"
#include "judges/judgement.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {

// What one run of a property did and found.
struct Trial {
  Judgement judgement;
  std::vector<Exchange> transcript;
  bool skipped = false;        // the codec could not be asked
  bool needs_history = false;  // the failure lies in the sequence of requests
};

class Probe;

struct Property {
  std::string_view name;
  Part part;
  // The promise that it tests, using only the codec's own output. Without one, it makes a request
  // and leaves the reply to the operation's judge.
  std::optional<Rule> promise;
  std::vector<Op> ops;
  void (*run)(Draw&, Probe&);
  // It runs once for this many of --cases; 0 if it has no random input, and runs once.
  int rarity = 1;

  std::string id() const;  // such as "property/record/size"
  bool applies_at(Level level) const;
  // From `wire` on, the reference stands in for missing operations of other parts.
  bool can_run(const Subject& subject, Level level) const;
};

const std::vector<Property>& all_properties();
Trial run_trial(const Property& property, Draw& draw, Subject& subject);

// Drops each snapshot of the trial's last request that is not needed to break the rule. They come
// from a seed, which shrinking cannot take apart.
Trial without_needless_snapshots(Trial trial, Rule rule, Subject& subject);

// A property's line to the codec. A call that finds a failure does not return.
class Probe {
 public:
  Probe(const Property& property, Subject& subject, Trial& trial)
      : property_(property), subject_(subject), trial_(trial) {}

  Reply ask(Request request);  // a refusal breaks the promise
  Reply ask_or_refuse(Request request);
  void judge_reply_to(Request request);
  void restart() { subject_.restart(); }

  [[noreturn]] void fail(Account account);
  [[noreturn]] void fail_in_sequence(Account account);

  // These use the codec's own operations, so that nothing is assumed about its words.
  std::vector<Word> packed(std::vector<QuaternionBits> rotations);
  Pose some_pose(Draw& draw);
  Pose narrowed(const Widths& widths, const Pose& pose);
  Pose rounded(const Widths& widths, const Pose& pose);  // narrowed, then widened

 private:
  Pose convert(Op op, const Widths& widths, Pose pose);

  const Property& property_;
  Subject& subject_;
  Trial& trial_;
};

std::vector<Property> table_properties();
std::vector<Property> rotation_properties();
std::vector<Property> narrowing_properties();
std::vector<Property> record_properties();
std::vector<Property> delta_properties();
std::vector<Property> identity_properties();
std::vector<Property> selection_properties();
std::vector<Property> snapshot_properties();

}  // namespace posewire::suite
