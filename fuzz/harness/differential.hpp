// Runs a codec on a fuzzer's input, and judges it as `posewire check` would.
#pragma once

#include "cases/asking.hpp"
#include "harness/byte_draw.hpp"
#include "harness/finding.hpp"
#include "harness/journal.hpp"
#include "properties/property.hpp"
#include "results/expectations.hpp"

namespace posewire::suite {

// An input's first byte picks one of the target's raw requests or properties, and the rest feeds
// it. That does not depend on what the codec offers: what it lacks is just not asked.
class Differential {
 public:
  // Whose coverage leads the fuzzer. The reference's sender is run only to lead it.
  enum class Guide { the_codec, the_reference };

  // `target` is one of those in docs/fuzzing.md, or all. Throws InputError.
  Differential(std::string_view target, const Expectations& expected, Subject& subject,
               Guide guide);

  bool has_anything_to_run() const;
  std::optional<FuzzFinding> run(std::string_view input) const;
  // From the golden vectors, and a start for each property.
  std::vector<Bytes> seeds() const;

  const Scope& scope() const { return scope_; }
  int budget() const { return budget_; }
  // A fuzzer has no case ids, so these rules are excused wherever they are broken.
  const RuleSet& known() const { return known_; }
  Subject& subject() const { return subject_; }

 private:
  struct Noted : InRole {
    using InRole::InRole;
    void ask_each(std::span<const Request> requests, const OnReply& on_reply) override {
      for (const Request& request : requests) note_request(request);
      InRole::ask_each(requests, on_reply);
    }
  };
  struct Choice {
    Op op;
    const Property* property = nullptr;  // or else a raw request
    bool can_run = false;
  };

  const Finding* fault_in(const JudgedCase& trial) const {
    return first_fault(trial, scope_.level(), known_);
  }
  JudgedCase examine(const Request& request, Reply& reply) const;
  JudgedCase examine_all(const Request& request, bool as_others_too) const;
  JudgedCase run_choice(const Choice& choice, ByteDraw draw, bool as_others_too) const;
  JudgedCase with_least_request(JudgedCase trial) const;

  Scope scope_;
  int budget_;
  RuleSet known_;
  mutable Noted subject_;
  OpSet lacking_ = ~subject_.offered();
  Guide guide_;
  std::vector<Asking> asking_as_;  // for each operation, as if no other were offered
  std::vector<Choice> choices_;
};

}  // namespace posewire::suite
