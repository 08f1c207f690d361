#include "results/expectations.hpp"

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {

Level LevelOption::level() const {
  const std::string typed = level_.value_or(std::string(name_of(usual_)));
  const std::optional<Level> level =
      lower(typed) == "behavior" ? Level::behaviour : find_level(typed);
  if (!level || level == Level::advisory)
    throw InputError("--level takes behaviour, wire or exact, not " + in_quotes(typed));
  return *level;
}

int Expectations::budget() const {
  if (!budget_) return kDefaultBudget;
  const std::int64_t bytes = parse_integer(*budget_).value_or(0);
  if (bytes >= kLeastBudget && bytes <= kMostBudget) return static_cast<int>(bytes);
  throw InputError(fmt::format("--budget takes a whole number from {} to {}, not {}", kLeastBudget,
                               kMostBudget, in_quotes(*budget_)));
}

}  // namespace posewire::suite
