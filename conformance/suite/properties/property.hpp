#pragma once

#include <optional>
#include <vector>

#include "cases/draw.hpp"
#include "judges/judged_case.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {

inline constexpr std::uint64_t kDefaultCases = 200;

class Probe;

struct Property {
  enum class Trait {
    none,
    // The part's other promises can be kept by nonsense, such as all zeros, unless this one is.
    foundation,
    not_for_fuzzers,
  };

  std::string name;
  Part part;
  // The promise that it tests, using only the codec's own output. Without one, it makes a request
  // and leaves the reply to the operation's judge.
  std::optional<Rule> promise;
  std::vector<Op> ops;
  void (*run)(Draw&, Probe&);
  // It runs once for this many of --cases; 0 if it has no random input, and runs once.
  int rarity = 1;
  Trait trait = Trait::none;

  Property one_in(int cases) const { return {name, part, promise, ops, run, cases, trait}; }
  Property once() const { return one_in(0); }
  Property as_foundation() const { return with(Trait::foundation); }
  Property not_for_fuzzers() const { return with(Trait::not_for_fuzzers); }
  Property with(Trait other) const { return {name, part, promise, ops, run, rarity, other}; }

  std::string id() const;  // such as "property/record/size"
  bool applies_at(Level level) const;
  // From `wire` on, the reference stands in for missing operations of other parts.
  bool can_run(const Subject& subject, Level level) const;
};

const std::vector<Property>& all_properties();

// One run of a property with a promise. With no subject, it is rehearsed on the reference. It tests
// nothing if it needs a request that the draw's layout does not admit.
JudgedCase run_trial(const Property& property, Draw& draw, Subject* subject, Level level);
// The requests of a property without a promise, neither answered nor judged.
std::vector<Request> drawn_requests(const Property& property, Draw& draw,
                                    int budget = kDefaultBudget);

// A property's line to the codec. A call that finds a broken promise does not return.
class Probe {
 public:
  Probe(const Property& property, Subject* subject, Level level, const GameLayout* layout,
        JudgedCase& trial)
      : property_(property), subject_(subject), level_(level), layout_(layout), trial_(trial) {}

  // A refusal breaks the promise.
  template <class T>
  typename T::Result ask(T request) {
    return accepted(std::move(request)).template of<T>();
  }
  Reply accepted(const Request& request);
  Reply ask_or_refuse(const Request& request);
  void require_refusal(const Request& request);
  void restart();
  const Property& property() const { return property_; }
  std::size_t budget_bits() const { return std::size_t{8} * budget_; }

  [[noreturn]] void fail(Message message);
  [[noreturn]] void fail_in_sequence(Message message);

  // These use the codec's own operations, so that nothing is assumed about its words.
  std::vector<Word> packed(const std::vector<QuaternionBits>& rotations);
  Pose pose_of(std::vector<QuaternionBits> rotations);  // the slots after them are the identity
  Pose some_pose(Draw& draw);
  Pose narrowed(const Widths& widths, const Pose& pose);
  Pose rounded(const Widths& widths, const Pose& pose);  // narrowed, then widened

 private:
  friend std::vector<Request> drawn_requests(const Property& property, Draw& draw, int budget);

  std::vector<Request>* drawn_ = nullptr;  // if set, requests are only put here
  const Property& property_;
  Subject* subject_;
  Level level_;
  const GameLayout* layout_;
  int budget_ = kDefaultBudget;
  JudgedCase& trial_;
};

std::vector<Property> table_properties();
std::vector<Property> rotation_properties();
std::vector<Property> narrowing_properties();
std::vector<Property> record_properties();
std::vector<Property> delta_properties();
std::vector<Property> identity_properties();
std::vector<Property> selection_properties();
std::vector<Property> snapshot_properties();
std::vector<Property> lanes_properties();
std::vector<Property> transform_properties();
std::vector<Property> mixed_properties();  // beside those of snapshots
std::vector<Property> knob_properties();

}  // namespace posewire::suite
