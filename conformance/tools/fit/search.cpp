#include "fit/search.hpp"

#include <algorithm>
#include <cmath>

#include "fit/anneal.hpp"
#include "fit/branch_and_bound.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxBranches = 6'000'000;  // of 40 bytes

// Nearly the worst share, but it also falls when any other does, which gives a search a slope.
double badness(Witnesses& witnesses, const JointWidths& widths) {
  double sum = 0;
  for (int witness = 0; witness < witnesses.size(); ++witness) {
    const double share = witnesses.share(witness, widths);
    const double squared = share * share;
    sum += squared * squared * squared * squared;
  }
  return sum;
}

// Adds, drops or exchanges joints for as long as the witnesses are the better for it.
void exchange_joints(Witnesses& witnesses, JointWidths& widths,
                     const KeepSearching& keep_searching) {
  std::vector<int> joints = witnesses.footage().joints().joints;
  std::erase_if(joints, [&](int joint) {
    return witnesses.moved_by(joint).empty() && widths[joint] == kUnsent;
  });
  double least = badness(witnesses, widths);
  for (bool improved = true; improved;) {
    improved = false;
    for (const int one : joints) {
      if (witnesses.worst_share(widths) <= 1 || !keep_searching()) return;
      for (const int other : joints) {
        if (other != one && (widths[one] != kUnsent || widths[other] == kUnsent)) continue;
        JointWidths trial = widths;
        trial[one] = Width::MaxBits - widths[one];
        trial[other] = Width::MaxBits - widths[other];
        const auto sent = std::count(trial.begin(), trial.end(), Width::MaxBits);
        const double bad = sent < 1 || sent > kSlots ? least : badness(witnesses, trial);
        if (bad >= least * (1 - 1e-6)) continue;
        least = bad;
        widths = trial;
        improved = true;
      }
    }
  }
}

// Exchanges stop where no single one helps, so start them again from a few selections nearby.
bool escape_dead_end(Witnesses& witnesses, JointWidths& widths, Random& random,
                     const KeepSearching& keep_searching) {
  constexpr int kRestarts = 12;
  constexpr int kShuffled = 12;
  const std::vector<int>& joints = witnesses.footage().joints().joints;
  for (int restart = 0; joints.size() > kSlots && restart < kRestarts && keep_searching();
       ++restart) {
    JointWidths trial = widths;
    for (int i = 0; i < kShuffled; ++i) {
      const int one = joints[random.below(joints.size())];
      std::swap(trial[one], trial[joints[random.below(joints.size())]]);
    }
    exchange_joints(witnesses, trial, keep_searching);
    if (witnesses.worst_share(trial) > 0.99 * witnesses.worst_share(widths)) continue;
    widths = trial;
    return true;
  }
  return false;
}

class PlanSearch {
 public:
  PlanSearch(const Cast& cast, const std::function<void(double)>& on_better)
      : cast_(cast), on_better_(on_better) {}

  SearchResult run(int cycles) {
    for (std::size_t member = 0; member < cast_.members.size(); ++member)
      result_.plan.push_back(first_joints(member));
    SharedTable narrowest = table_for(cast_, at_one_width(result_.plan, Width::MinBits));
    if (!cast_.has_selections) narrowest.selections.assign(cast_.members.size(), {});
    result_.least_bits = mean_bits(cast_, narrowest);

    find_uniform_plan();
    const bool can_prove =
        cast_.has_selections && cast_.members.size() == 1 && cast_.members[0]->on_frames_only();
    const auto improve = [&](int rounds) {
      anneal(cast_, result_.plan, rounds, [&] { on_better_(bits()); });
    };
    if (can_prove && result_.holds) improve(1);  // to show if time runs out
    if (can_prove) close_the_gap();
    if (!result_.is_proved && result_.holds) improve(cycles);
    if (result_.holds && bits() <= result_.least_bits) result_.is_proved = true;
    for (std::size_t member = 0;
         !result_.holds && !result_.is_proved && member < cast_.members.size(); ++member) {
      Witnesses& witnesses = *cast_.members[member];
      const JointWidths& widths = result_.plan[member];
      witnesses.learn(misses_on_frames(witnesses.footage(), widths, cast_.keep_searching), widths);
      result_.is_proved = witnesses.prove_impossible();
    }
    return result_;
  }

 private:
  struct Stopped {};

  double bits() const { return mean_bits(cast_, table_for(cast_, result_.plan)); }

  // The selection, or else the joints that would be missed most.
  JointWidths first_joints(std::size_t member) const {
    const Footage& footage = cast_.footage(member);
    std::vector<int> joints = footage.joints().joints;
    if (joints.size() > kSlots) {
      sort_by_descending(joints, [&](int joint) { return footage.miss_without(joint); });
      joints.resize(kSlots);
    }
    JointWidths widths(footage.motion().names.size(), kUnsent);
    for (const int joint : joints) widths[joint] = Width::MaxBits;
    return widths;
  }

  // Gives each member the joints that come closest at the greatest width. True if they all hold.
  bool choose_closest_joints() {
    constexpr double kCloseEnough = 1.01;  // an audit can nearly always find a little more
    bool all_hold = true;
    for (std::size_t member = 0; member < cast_.members.size(); ++member) {
      Witnesses& witnesses = *cast_.members[member];
      JointWidths& widths = result_.plan[member];
      Random random("selection");
      double worst = 0;
      do {
        if (!cast_.has_selections) exchange_joints(witnesses, widths, cast_.keep_searching);
        worst = witnesses.worst_share(widths);
      } while (!witnesses.holds(widths, worst <= kWholeBudget ? 1 : kCloseEnough * worst) ||
               (worst > kWholeBudget &&
                escape_dead_end(witnesses, widths, random, cast_.keep_searching)));
      all_hold &= worst <= kWholeBudget;
    }
    return all_hold;
  }

  void find_uniform_plan() {
    const auto narrowest_holds = [&] {
      for (int width = Width::MinBits; width <= Width::MaxBits; ++width) {
        if (!plan_holds(cast_, at_one_width(result_.plan, width))) continue;
        result_.plan = at_one_width(result_.plan, width);
        on_better_(bits());
        return true;
      }
      return false;
    };
    result_.holds = narrowest_holds() || (choose_closest_joints() && narrowest_holds());
  }

  // The cheapest table that the witnesses accept bounds the optimum from below, and is the optimum
  // if it holds. The limit rises by steps, so that the bound rises even if the search cannot end.
  void close_the_gap() {
    constexpr BitCount kStepsToBest = 50;
    Witnesses& witnesses = *cast_.members[0];
    const SlotTree tree(witnesses.footage());
    const BitCosts costs(witnesses.footage(), tree);
    const auto frames = static_cast<double>(witnesses.footage().frames().size());
    BitCount best = std::llround(bits() * frames) + (result_.holds ? 0 : 1);
    BitCount least = std::llround(result_.least_bits * frames);
    std::uint64_t polls = 0;
    BranchAndBound exact(tree, costs, witnesses, kMaxBranches, [&] {
      if (polls++ % 256 == 0 && !cast_.keep_searching()) throw Stopped();
    });
    try {
      while (least < best && cast_.keep_searching()) {
        const BitCount limit = std::min(best, least + best / kStepsToBest + 1);
        const std::optional<JointWidths> found = exact.cheapest_below(limit);
        least = found ? costs.total(*found) : limit;
        if (found && witnesses.worst_share(*found) > kWholeBudget) break;  // it cannot see them all
        if (!found || !witnesses.holds(*found)) continue;
        result_ = {{*found}, true};
        best = least;
      }
      result_.is_proved = least >= best;
    } catch (const Stopped&) {
      result_.is_proved = false;
    }
    result_.least_bits = static_cast<double>(least) / frames;
  }

  const Cast& cast_;
  const std::function<void(double)>& on_better_;
  SearchResult result_;
};

}  // namespace

SearchResult search_plans(const Cast& cast, int cycles,
                          const std::function<void(double)>& on_better) {
  return PlanSearch(cast, on_better).run(cycles);
}

}  // namespace posewire::suite
