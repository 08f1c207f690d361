#include "score/tallies.hpp"

#include <algorithm>

namespace posewire::suite {
namespace {

// How one case came out, for one tally.
struct Outcome {
  bool ran = false;
  bool failed = false;
  bool known = false;

  void add(const FindingInScope& scoped_finding) {
    ran = true;
    (scoped_finding.known ? known : failed) = true;
  }
  void add_to(Tally& tally) const {
    tally += {ran ? 1U : 0U, failed ? 1U : 0U, known && !failed ? 1U : 0U};
  }
};

// Visits those of the rules that the scope selects, each with the part in which it counts.
void for_each_selected(const RuleSet& rules, Part asked, const Scope& scope, auto visit) {
  for (const Rule rule : Rule::all()) {
    if (!rules.test(rule.index())) continue;
    if (const Part part = scope.part_for(asked, rule); scope.selects(part, rule)) visit(rule, part);
  }
}

}  // namespace

std::vector<FindingInScope> findings_in_scope(const JudgedCase& judged, const Scope& scope) {
  const Judgement& judgement = judged.judgement;
  if (judgement.findings().empty()) return {};
  PartSet tested;
  std::optional<Part> cut_short;  // a wrong answer kept one of its rules from being judged
  for_each_selected(judgement.covered() | judgement.at_stake(), judged.part, scope,
                    [&](Rule rule, Part part) {
                      if (!rule.is_about_the_adapter() || scope.names(rule))
                        tested.set(index_of(part));
                      if (!judgement.covered().test(rule.index())) cut_short = part;
                    });
  std::vector<FindingInScope> in_scope;
  for (const Finding& finding : judgement.findings()) {
    const Rule rule = finding.rule;
    const Part part = scope.part_for(judged.part, rule);
    if (!rule.applies_at(scope.level()) || (rule.is_advisory() && !scope.selects(part, rule)))
      continue;
    // One reply may serve two parts, as `table` does, and they are judged apart.
    const bool has_a_part_of_its_own = std::any_of(kParts.begin(), kParts.end(), [&](Part each) {
      return serves(judged.part, each) && rule.shows_in(each);
    });
    // An adapter that breaks has kept no rule.
    if (tested.test(index_of(part)) ||
        (rule.is_about_the_adapter() && (scope.runs(part) || scope.compares(judged.part)))) {
      in_scope.push_back({&finding, part});
    } else if (tested.test(index_of(judged.part)) && !has_a_part_of_its_own) {
      in_scope.push_back({&finding, judged.part});
    } else if (cut_short) {
      in_scope.push_back({&finding, *cut_short});
    }
  }
  return in_scope;
}

void tally(const JudgedCase& judged, const std::vector<FindingInScope>& in_scope,
           const Scope& scope, Results& results) {
  std::array<std::array<Outcome, kLevels.size()>, kParts.size()> by_level{};
  std::array<std::optional<Level>, kParts.size()> wrong_from{};
  Outcome whole;
  for (const FindingInScope& scoped_finding : in_scope) {
    const Rule rule = scoped_finding.finding->rule;
    const std::size_t part = index_of(scoped_finding.part);
    results.parts[part].rules[rule.index()] +=
        {1, scoped_finding.known ? 0U : 1U, scoped_finding.known ? 1U : 0U};
    by_level[part][index_of(rule.level())].add(scoped_finding);
    whole.ran = true;
    if (rule.is_advisory()) continue;
    whole.add(scoped_finding);
    wrong_from[part] = std::min(rule.level(), wrong_from[part].value_or(Level::exact));
  }
  const RuleSet kept = judged.judgement.covered() & ~judged.judgement.broken();
  for_each_selected(kept, judged.part, scope, [&](Rule rule, Part part) {
    const std::optional<Level> wrong = wrong_from[index_of(part)];
    if (!wrong) ++results.parts[index_of(part)].rules[rule.index()].cases;
    // That the adapter answered does not show that the codec keeps any rule.
    if ((rule.is_about_the_adapter() && !scope.names(rule)) || (wrong && wrong <= rule.level()))
      return;
    whole.ran = by_level[index_of(part)][index_of(rule.level())].ran = true;
  });

  for (std::size_t part = 0; part < kParts.size(); ++part) {
    for (std::size_t level = 0; level < kLevels.size(); ++level)
      by_level[part][level].add_to(results.parts[part].levels[level]);
  }
  whole.add_to(results.total);
  if (whole.ran && !judged.cell.shape.empty())
    whole.add_to(results.shapes[std::string(judged.cell.shape)][width_column(judged.cell.width)]);
}

}  // namespace posewire::suite
