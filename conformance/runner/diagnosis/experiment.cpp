#include "diagnosis/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cases/script_edits.hpp"
#include "protocol/to_json.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kClausesOfEachKind = 3;
constexpr std::size_t kBisected = 6;
constexpr std::size_t kBytesForARequest = 4000;  // on average; large ones are fewer

bool is_plain(const Knob& knob) { return knob.quantity->plain == knob.value; }
bool is_a_presence(const Knob& knob) { return knob.quantity->scale == Scale::presence; }
bool is_a_size(const Knob& knob) { return knob.quantity->scale == Scale::size; }

std::set<std::int64_t> settings_to_try(const Knob& knob, bool is_costly) {
  const std::int64_t value = knob.value;
  std::set<std::int64_t> settings = {value - 1, knob.quantity->plain.value_or(0)};
  if (is_costly && is_plain(knob)) settings.insert(value + 1);
  if (!is_costly) settings.insert({value + 1, knob.least});
  if (!is_costly && is_a_size(knob)) {
    settings.insert({0, value + 8});
  } else if (!is_costly && knob.most - knob.least <= 32) {
    for (std::int64_t each = knob.least; each <= knob.most; ++each) settings.insert(each);
  } else if (!is_costly && knob.quantity->scale == Scale::floating) {
    for (const float each : {0.3F, -0.6F, 1.0F, 7.5F})
      settings.insert(place_of_float(std::bit_cast<Word>(each)));
    settings.insert(-1 - value);
  } else if (!is_costly) {
    settings.insert({knob.most, knob.least / 2 + knob.most / 2 + 1, value / 2, value + 37});
  }
  std::erase_if(settings, [&](std::int64_t each) {
    return each == value || each < knob.least || each > knob.most;
  });
  return settings;
}

// Whether it is accepted, and what becomes of each snapshot. A change that alters this may pass
// only because the codec no longer gets to the fault.
std::vector<int> course_of(const Reply& expected) {
  std::vector<int> course = {expected.ok() ? 1 : 0};
  if (!expected.ok()) return course;
  expected.visit([&](const auto& result) {
    if constexpr (requires { result.steps; }) {
      for (const auto& step : result.steps) course.push_back(static_cast<int>(step.outcome));
    }
  });
  course.erase(std::unique(course.begin() + 1, course.end()), course.end());
  return course;
}

bool has_outcome(const Reply& expected, StepOutcome outcome) {
  const std::vector<int> course = course_of(expected);
  return course[0] == 0
             ? outcome == StepOutcome::refused
             : std::count(course.begin() + 1, course.end(), static_cast<int>(outcome)) > 0;
}

class Experimenter {
 public:
  Experimenter(const JudgedExchange& wrong, Rule rule, Inquiry& inquiry)
      : wrong_(wrong), rule_(rule), inquiry_(inquiry), json_(request_json(wrong.request)) {}

  Experiment run(std::size_t most_requests) {
    inquiry_.allow_breakages(30);
    try_each_knob(most_requests);
    inquiry_.allow_breakages(20);
    std::vector<std::string> sentences = {tell_what_passes()};
    if (sentences[0].empty() && asked_ > 0)
      sentences[0] = fmt::format("none of {} makes it right", counted(asked_, "single change"));
    if (is_confirmed_) sentences.push_back(what_it_follows(wrong_, trials_));
    if (is_confirmed_) sentences.push_back(tell_what_makes_no_difference());
    // A codec that answers otherwise when it is asked alone has shown nothing.
    if (!is_confirmed_) return {};
    std::erase(sentences, "");
    return {neighbours_, join(sentences, "; ")};
  }

 private:
  bool passes(const JudgedExchange& answer) const {
    return std::none_of(answer.broken.begin(), answer.broken.end(), [&](const auto& entry) {
      return entry.first == rule_ || !entry.first.is_advisory();
    });
  }

  // What could not be made plain is what the failure needs, so those knobs come first.
  void try_each_knob(std::size_t most_requests) {
    for (const Knob& knob : knobs_of(wrong_.request)) trials_.push_back({trials_.size(), knob});
    sort_by(trials_, [](const Trial& each) {
      const bool is_common =
          is_a_presence(each.knob) || (is_plain(each.knob) && !is_a_size(each.knob));
      return (is_common              ? 2
              : is_a_size(each.knob) ? 0
                                     : 1) *
                 1000 +
             std::max(each.knob.item, 0) * (is_common ? 1 : 0);
    });
    std::vector<Request> requests;
    std::vector<std::pair<Trial*, std::int64_t>> origins;
    std::size_t bytes = 0;
    for (Trial& trial : trials_) {
      if (requests.size() >= most_requests || bytes >= most_requests * kBytesForARequest) break;
      const bool is_costly = !wrong_.reply.answered() || json_.size() > 25 * kBytesForARequest;
      for (const std::int64_t setting : settings_to_try(trial.knob, is_costly)) {
        const Request request = turned(wrong_.request, trial.number, setting);
        bytes += size_of(request);
        if (request_json(request) == json_) continue;
        requests.push_back(request);
        origins.emplace_back(&trial, setting);
      }
    }
    std::vector<Inquiry::Answer> answers = inquiry_.ask(requests);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (!answers[i]) continue;
      origins[i].first->answers.emplace(origins[i].second, std::move(answers[i]).value());
      ++asked_;
    }
    std::erase_if(trials_, [](const Trial& each) { return each.answers.empty(); });
  }

  std::optional<std::int64_t> nearest_pass(const Trial& trial) const {
    std::optional<std::int64_t> nearest;
    for (const auto& [setting, answer] : trial.answers) {
      const auto distance = [&](std::int64_t each) { return std::abs(each - trial.knob.value); };
      if (passes(answer) && (!nearest || distance(setting) < distance(*nearest))) nearest = setting;
    }
    return nearest;
  }

  // From the last wrong setting on the way to `right`, until the two are neighbours.
  std::pair<std::int64_t, std::int64_t> bisect(Trial& trial, std::int64_t right) {
    std::int64_t wrong = trial.knob.value;
    for (const auto& [setting, answer] : trial.answers) {
      if (setting > std::min(wrong, right) && setting < std::max(wrong, right)) wrong = setting;
    }
    while (std::abs(right - wrong) > 1) {
      const std::int64_t middle = wrong + (right - wrong) / 2;
      const Inquiry::Answer answer = inquiry_.ask(turned(wrong_.request, trial.number, middle));
      if (!answer) break;
      (passes(*answer) ? right : wrong) = middle;
      trial.answers.emplace(middle, *answer);
    }
    return {right, wrong};
  }

  // False if it cannot be asked alone, or then gets another verdict.
  bool add_neighbour(const Trial& trial, std::int64_t setting) {
    const Knob& knob = trial.knob;
    if (setting == knob.value) return true;
    const JudgedExchange& answer = trial.answers.at(setting);
    const Inquiry::Answer alone = inquiry_.ask_alone(answer.request);
    if (alone && passes(*alone) != passes(answer)) is_confirmed_ = false;
    if (!alone || !is_confirmed_) return false;
    neighbours_.push_back({is_a_presence(knob)
                               ? "without " + knob.name()
                               : fmt::format("{} is {}, not {}", knob.name(), knob.shown(setting),
                                             knob.shown(knob.value)),
                           request_json(answer.request, 1), passes(answer)});
    return true;
  }

  // The last of the wrong settings that follow on from `start`.
  std::int64_t end_of_run(const Trial& trial, std::int64_t start, int step) const {
    for (;; start += step) {
      const auto next = trial.answers.find(start + step);
      if (next == trial.answers.end() ? start + step != trial.knob.value : passes(next->second))
        return start;
    }
  }
  static std::string span_of(const Knob& knob, std::int64_t from, std::int64_t to) {
    if (from > to) std::swap(from, to);
    return from == to ? knob.shown(from)
                      : fmt::format("{} {} {}", knob.shown(from), to - from == 1 ? "or" : "to",
                                    knob.shown(to));
  }

  // It passes just because the codec is left nothing to get wrong.
  bool is_trivial(const Trial& trial) const {
    const JudgedExchange& answer = trial.answers.at(nearest_pass(trial).value());
    for (const StepOutcome outcome : {StepOutcome::refused, StepOutcome::stale}) {
      if (has_outcome(answer.expected, outcome) && !has_outcome(wrong_.expected, outcome))
        return true;
    }
    const bool empties_it = is_a_presence(trial.knob) || is_a_size(trial.knob);
    if (!empties_it || !is_script(answer.request))
      return empties_it && answer.expected.ok() && size_of(answer.expected) <= sizeof(Word);
    const std::vector<Tick> ticks = ticks_in(answer.request);
    const bool has_lost_its_end =
        trial.knob.quantity == Quantity("number of steps") && ticks.size() == 1;
    return ticks.empty() || has_lost_its_end || entities_in(answer.request).empty() ||
           (is_a_presence(trial.knob) &&
            trial.knob.place.ends_with(fmt::format(" {}", ticks.size() + 1)) &&
            ticks.size() < ticks_in(wrong_.request).size());
  }

  std::string tell_what_passes() {
    std::vector<Trial*> passing;
    for (Trial& trial : trials_) {
      if (nearest_pass(trial)) passing.push_back(&trial);
    }
    sort_by(passing, [&](const Trial* each) {
      const bool keeps_course = course_of(each->answers.at(nearest_pass(*each).value()).expected) ==
                                course_of(wrong_.expected);
      const bool is_needed = !is_plain(each->knob) || is_a_size(each->knob);
      return (is_trivial(*each)           ? 5
              : is_a_presence(each->knob) ? 4
                                          : (is_needed ? 0 : 2) + (keeps_course ? 0 : 1)) *
                 kQuantities.size() +
             each->knob.quantity.index();
    });
    std::vector<std::string> clauses;
    std::set<Quantity> told;
    for (Trial* trial : passing) {
      const Knob& knob = trial->knob;
      if (clauses.size() == kClausesOfEachKind || told.size() == kBisected) break;
      if (!clauses.empty() && is_trivial(*trial)) break;
      if (!told.insert(knob.quantity).second && !is_a_presence(knob)) continue;
      const auto [right, wrong] = bisect(*trial, nearest_pass(*trial).value());
      if (!add_neighbour(*trial, right)) continue;
      if (is_a_presence(knob)) {
        clauses.push_back("right without " + knob.name());
      } else if (add_neighbour(*trial, wrong)) {
        const std::int64_t last =
            knob.most - knob.least > 32 ? wrong : end_of_run(*trial, wrong, wrong > right ? 1 : -1);
        clauses.push_back(fmt::format("right when {} is {}, wrong when it is {}", knob.name(),
                                      knob.shown(right), span_of(knob, wrong, last)));
      }
    }
    return join(clauses, "; ");
  }

  // Of a quantity only if that holds of all its knobs that were tried, and of sizes and shapes
  // first.
  std::string tell_what_makes_no_difference() {
    std::set<Quantity> told;
    std::vector<Trial*> failing;
    for (Trial& trial : trials_) {
      // Where a size shrinks to nothing, it passes for that alone.
      if (is_a_size(trial.knob) && nearest_pass(trial) && is_trivial(trial))
        std::erase_if(trial.answers,
                      [&](const auto& each) { return each.first < trial.knob.value; });
      if (nearest_pass(trial) || is_a_presence(trial.knob) || trial.answers.empty())
        told.insert(trial.knob.quantity);
      failing.push_back(&trial);
    }
    sort_by(failing, [](const Trial* each) {
      const Quantity quantity = each->knob.quantity;
      const bool is_a_shape = quantity == Quantity("width") || quantity == Quantity("lane width") ||
                              quantity == Quantity("mask");
      const bool is_a_length = is_a_size(each->knob) && each->knob.role.empty();
      return (is_a_shape                                      ? 0
              : is_a_length                                   ? 1
              : is_plain(each->knob) || is_a_size(each->knob) ? 3
                                                              : 2) *
                 kQuantities.size() +
             quantity.index();
    });
    std::vector<std::string> clauses;
    bool has_told_a_size = false;
    for (const Trial* trial : failing) {
      if (clauses.size() == kClausesOfEachKind || !told.insert(trial->knob.quantity).second)
        continue;
      const Knob& knob = trial->knob;
      if (is_a_size(knob) && std::exchange(has_told_a_size, true)) continue;
      const std::int64_t least = trial->answers.begin()->first;
      const std::int64_t most = trial->answers.rbegin()->first;
      const bool is_a_run = knob.most - knob.least <= 32 && end_of_run(*trial, least, 1) >= most;
      if (!add_neighbour(*trial, most) ||
          (is_a_run && least != most && !add_neighbour(*trial, least)))
        continue;
      clauses.push_back(
          fmt::format("{} is {}", knob.name(), span_of(knob, is_a_run ? least : most, most)));
    }
    return clauses.empty() ? "" : "still wrong when " + join(clauses, ", or ");
  }

  const JudgedExchange& wrong_;
  Rule rule_;
  Inquiry& inquiry_;
  std::string json_;
  std::vector<Trial> trials_;
  std::vector<Neighbour> neighbours_;
  std::size_t asked_ = 0;
  bool is_confirmed_ = true;
};

}  // namespace

Experiment experiment_on(const JudgedExchange& wrong, Rule rule, std::size_t most_requests,
                         Inquiry& inquiry) {
  return Experimenter(wrong, rule, inquiry).run(most_requests);
}

}  // namespace posewire::suite
