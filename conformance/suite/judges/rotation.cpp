#include "judges/rotation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "judges/chapters.hpp"
#include "judges/geometry.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// The tolerance of spec/rotation.md.
constexpr double kTieTolerance = 1e-6;
constexpr double kBoundaryTolerance = 1e-3;
constexpr double kLeastSquaredLength = 1e-10;
constexpr double kMostSquaredLength = 1e30;
constexpr double kComponentTolerance = 1e-6;
constexpr double kLooseComponentTolerance = 1e-3;
constexpr double kSmallDroppedComponent = 0.25;

// For telling one mistake from another, not for passing anything.
constexpr double kRoughly = 1.5;

bool may_drop(const Rotation& unit, Word selector) {
  return std::all_of(unit.begin(), unit.end(), [&](double component) {
    return std::abs(component) - std::abs(unit[selector]) <= kTieTolerance;
  });
}

// Whether each level is within `slack` levels of rounding to its component.
bool levels_fit(const Rotation& rotation, const Fields& fields, double slack,
                bool negated = false) {
  const double sign = (rotation[fields.selector] < 0) != negated ? -1 : 1;
  std::size_t kept = 0;
  for (Word i = 0; i < 4; ++i) {
    if (i == fields.selector) continue;
    const double exact = std::clamp((sign * rotation[i] + kRange) / kStep, 0.0, double{kTopLevel});
    if (std::abs(exact - fields.levels[kept++]) > 0.5 + slack) return false;
  }
  return true;
}

// The rule for input that only the exact level speaks of.
std::optional<Rule> degenerate_rule(const Rotation& input) {
  const double squared_length = dot(input, input);
  if (!(squared_length <= FLT_MAX)) return Rule("ROT-8");
  if (squared_length < kLeastSquaredLength) return Rule("ROT-7");
  if (squared_length > kMostSquaredLength) return Rule("ROT-9");
  return std::nullopt;
}

bool is_tied(const QuaternionBits& input, Word selector, Word other) {
  const Quaternion unit = normalise(to_floats(input));
  return other != selector && std::abs(unit[other]) == std::abs(unit[selector]);
}

bool is_close(const Rotation& a, const Rotation& b, double tolerance) {
  for (std::size_t i = 0; i < 4; ++i) {
    if (!(std::abs(a[i] - b[i]) <= tolerance)) return false;
  }
  return true;
}

void cover_packing(const QuaternionBits& input, Word expected, Judgement& judgement) {
  if (const std::optional<Rule> rule = degenerate_rule(to_doubles(input))) {
    judgement.cover(*rule);
    return;
  }
  judgement.cover({"ROT-1", "ROT-2", "ROT-3", "ROT-4", "ROT-5", "ROT-9"});
  const Quaternion given = to_floats(input);
  const auto largest = [&](float c) { return std::abs(c) == std::abs(given[expected & 3]); };
  judgement.cover_if(std::count_if(given.begin(), given.end(), largest) > 1, "ROT-6");
}

}  // namespace

std::vector<Fields> other_layouts(Word word, int level_bits) {
  const Fields usual = split_fields(word, level_bits);
  const Fields from_top = split_fields(word << 2 | ((word >> (3 * level_bits)) & 3), level_bits);
  std::vector<Fields> layouts;
  for (Fields fields : {usual, from_top}) {
    std::sort(fields.levels.begin(), fields.levels.end());
    do {
      if (fields != usual) layouts.push_back(fields);
    } while (std::next_permutation(fields.levels.begin(), fields.levels.end()));
  }
  return layouts;
}

std::optional<Rule> packing_fault(const QuaternionBits& input, Word expected, Word got) {
  if (got == expected) return std::nullopt;
  const Rotation given = to_doubles(input);
  if (const std::optional<Rule> rule = degenerate_rule(given)) return rule;

  const Rotation unit = normalised(given);
  const Fields fields = split_fields(got, 10);
  if (may_drop(unit, fields.selector)) {
    if (levels_fit(unit, fields, kBoundaryTolerance)) {
      return is_tied(input, expected & 3, fields.selector) ? Rule("ROT-6") : Rule("ROT-9");
    }
    const bool unnormalised = std::abs(dot(given, given) - 1) > 1e-5;
    if (unnormalised && levels_fit(given, fields, kBoundaryTolerance)) return Rule("ROT-1");
    if (levels_fit(unit, fields, kRoughly)) return Rule("ROT-4");
    if (levels_fit(unit, fields, kRoughly, true)) return Rule("ROT-3");
  } else if (levels_fit(unit, fields, kRoughly) || levels_fit(unit, fields, kRoughly, true)) {
    return Rule("ROT-2");
  }
  for (const Fields& other : other_layouts(got, 10)) {
    if (may_drop(unit, other.selector) && levels_fit(unit, other, kRoughly)) return Rule("ROT-5");
  }
  if (may_drop(unit, fields.selector)) return Rule("ROT-4");
  // The levels fit no reading, so what is in the selector's place may not be a selector at all.
  return may_drop(unit, got >> 30) ? Rule("ROT-5") : Rule("ROT-2");
}

std::optional<Rule> unpacking_fault(Word input, const QuaternionBits& expected,
                                    const QuaternionBits& got) {
  if (got == expected) return std::nullopt;
  const Word selector = input & 3;
  const Rotation right = to_doubles(expected);
  Rotation wrong = to_doubles(got);
  const double tolerance =
      right[selector] < kSmallDroppedComponent ? kLooseComponentTolerance : kComponentTolerance;
  if (is_close(right, wrong, tolerance)) return Rule("ROT-13");

  if (!is_close(right, wrong, 0.01)) {
    for (const Fields& other : other_layouts(input, 10)) {
      if (is_close(to_doubles(unpack(join_fields(other, 10))), wrong, 1e-4)) return Rule("ROT-5");
    }
  }
  if (is_overfull(input)) return Rule("ROT-12");
  // A wrong dropped component leaves the other three in proportion, even after normalising.
  Rotation kept = right;
  kept[selector] = wrong[selector] = 0;
  return is_close(normalised(kept), normalised(wrong), 1e-6) ? Rule("ROT-11") : Rule("ROT-10");
}

bool is_overfull(Word word) {
  double sum = 0;
  for (const Word level : split_fields(word, 10).levels) {
    sum += (level * kStep - kRange) * (level * kStep - kRange);
  }
  return sum > 1;
}

Word word_near(const QuaternionBits& rotation, Word selector) {
  Fields fields{selector};
  for (Word i = 0, kept = 0; i < 4; ++i) {
    if (i != selector)
      fields.levels[kept++] = Scale{kRange, kTopLevel}.quantise(to_floats(rotation)[i]);
  }
  return join_fields(fields, 10);
}

void compare_components(Message& message, const std::string& prefix, const QuaternionBits& expected,
                        const QuaternionBits& got) {
  const auto show = [](Word bits) {
    return fmt::format("{} ({})", std::bit_cast<float>(bits), hex_word(bits));
  };
  for (std::size_t i = 0; i < 4; ++i) {
    const std::string name = prefix + std::string(kComponentNames[i]);
    message.picture.push_back({name, 32, expected[i], got[i]});
    if (expected[i] != got[i])
      message.lines.push_back(difference(name, show(expected[i]), show(got[i])));
  }
}

void judge_answer(const Answered<op::Pack>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  const std::vector<QuaternionBits>& inputs = request.quaternions;
  Rule refused = "ROT-1";
  for (const QuaternionBits& input : inputs) {
    if (!got.ok()) refused = degenerate_rule(to_doubles(input)).value_or(refused);
  }
  if (!both_accept(answered, refused, judgement)) return;

  for (std::size_t i = 0; i < inputs.size(); ++i) {
    cover_packing(inputs[i], expected->packed[i], judgement);
    const std::optional<Rule> rule = packing_fault(inputs[i], expected->packed[i], got->packed[i]);
    if (!rule || judgement.broke(*rule)) continue;
    Message message{"pack " + describe(inputs[i])};
    compare_fields(message, "", 10, expected->packed[i], got->packed[i]);
    judgement.add({*rule, message, op::Pack{{inputs[i]}}});
  }
}

void judge_answer(const Answered<op::Unpack>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!both_accept(answered, "ROT-12", judgement)) return;

  for (std::size_t i = 0; i < request.packed.size(); ++i) {
    const Word word = request.packed[i];
    judgement.cover({"ROT-5", "ROT-10", "ROT-11", "ROT-13"});
    judgement.cover_if(is_overfull(word), "ROT-12");
    const auto rule = unpacking_fault(word, expected->quaternions[i], got->quaternions[i]);
    if (!rule || judgement.broke(*rule)) continue;
    const Fields fields = split_fields(word, 10);
    Message message{fmt::format("unpack {} (selector {}, levels {} {} {})", hex_word(word),
                                fields.selector, fields.levels[0], fields.levels[1],
                                fields.levels[2])};
    compare_components(message, "", expected->quaternions[i], got->quaternions[i]);
    judgement.add({*rule, message, op::Unpack{{word}}});
  }
}

}  // namespace posewire::suite
