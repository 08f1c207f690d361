#include "fit/plan.hpp"

#include <algorithm>

#include "support/sorting.hpp"

namespace posewire::suite {

SharedTable table_for(const Cast& cast, const Plan& plan) {
  std::vector<std::vector<int>> selections;
  std::vector<double> sizes;
  for (std::size_t member = 0; member < plan.size(); ++member) {
    std::vector<int>& sent = selections.emplace_back(cast.footage(member).joints().joints);
    std::erase_if(sent, [&](int joint) { return plan[member][joint] == kUnsent; });
    if (!cast.has_selections)
      sort_by_descending(sent, [&](int joint) { return plan[member][joint]; });
    sizes.push_back(static_cast<double>(sent.size()));
  }
  // The shortest selection sets the first slots. Each longer one fits those, and then adds its own.
  std::vector<int> widths;
  for (const std::size_t member : ascending_order(sizes)) {
    std::vector<int>& sent = selections[member];
    for (auto next = sent.begin(); next != sent.end(); ++next) {
      const std::size_t slot = next - sent.begin();
      if (slot == widths.size()) widths.push_back(plan[member][*next]);
      const auto fitting = std::find_if(
          next, sent.end(), [&](int joint) { return plan[member][joint] == widths[slot]; });
      std::rotate(next, fitting, fitting + 1);
    }
  }
  widths.resize(kSlots, Width::MinBits);
  return {*Table::For(widths), selections};
}

double mean_bits(const Cast& cast, const SharedTable& shared) {
  double sum = 0;
  for (std::size_t member = 0; member < cast.members.size(); ++member)
    sum += cast.footage(member).mean_bits(shared.table, shared.selections[member]);
  return sum / static_cast<double>(cast.members.size());
}

Plan at_one_width(Plan plan, int width) {
  for (JointWidths& widths : plan) {
    for (int& each : widths) each = each == kUnsent ? kUnsent : width;
  }
  return plan;
}

bool plan_holds(const Cast& cast, const Plan& plan) {
  for (std::size_t member = 0; cast.members.size() > 1 && member < plan.size(); ++member) {
    if (!cast.members[member]->holds_at_a_glance(plan[member])) return false;
  }
  for (std::size_t member = 0; member < plan.size(); ++member) {
    if (!cast.members[member]->holds(plan[member])) return false;
  }
  return true;
}

}  // namespace posewire::suite
