#include "fit/anneal.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace posewire::suite {
namespace {

// Temperatures and penalties are in units of the bits that a sent joint costs on average.
constexpr double kHot = 0.3;
constexpr double kWarm = 0.08;  // enough to mend a plan that has failed an audit
constexpr double kCold = 0.02;
constexpr double kCooling = 0.9;
constexpr double kCoolingAfterFailure = 0.99;
constexpr double kPenalty = 4;  // for a witness that is a whole budget over, at first
constexpr double kLeastExcess = 0.02;
constexpr int kPatience = 3;            // in temperatures
constexpr int kStepsForEachJoint = 40;  // at each temperature
constexpr int kCyclesForEachAudit = 4;
constexpr double kBitsForUsingSlot = 0.01;  // so that a joint is not sent for nothing

class Annealer {
 public:
  explicit Annealer(const Cast& cast) : cast_(cast) {
    for (std::size_t member = 0; member < cast.members.size(); ++member) {
      const Footage& footage = cast.footage(member);
      const auto frames = static_cast<double>(footage.frames().size());
      record_share_ += static_cast<double>(footage.motion().clips.size()) / frames;
      steps_ += kStepsForEachJoint *
                std::min<int>(static_cast<int>(joints_of(member).size()), 2 * kSlots);
      std::vector<ByWidth<double>>& bits = delta_bits_.emplace_back(footage.motion().names.size());
      for (const int joint : joints_of(member)) {
        std::fill(bits[joint].begin() + Width::MinBits, bits[joint].end(), kBitsForUsingSlot);
        for (std::size_t frame = 0; frame < footage.frames().size(); ++frame) {
          if (footage.frames()[frame].frame == 0) continue;
          for (int width = footage.still_up_to(frame, joint) + 1; width <= Width::MaxBits; ++width)
            bits[joint][width] += lane_bits_at(width) / frames;
        }
      }
    }
  }

  // Cools from `plan`. Gives the cheapest plan on the way that holds at a glance, if it beats
  // `best`.
  std::optional<Plan> cool(const Plan& plan, double heat, const Plan& best) {
    start_at(best);
    double to_beat = bits_of(state_) - 1e-9;
    int sent = 0;
    for (const Member& member : state_) sent += member.sent;
    const double unit = to_beat / sent;
    start_at(plan);
    std::optional<Plan> found;
    double penalty = unit * kPenalty;
    int stuck_for = 0;
    while (heat > kCold && cast_.keep_searching()) {
      std::optional<Plan> cheapest;
      double least = to_beat;
      bool has_passed = false;
      for (int step = 0; step < steps_; ++step) {
        if (!take_step(unit * heat, penalty)) continue;
        if (excess_of(state_) > 0) continue;
        has_passed = true;
        if (bits_of(state_) >= least) continue;
        least = bits_of(state_);
        cheapest = current_plan();
      }
      // A walk that stays among plans that fail is pushed out of them harder and harder.
      penalty *= excess_of(state_) > 0 ? 1.25 : 1;
      bool holds = cheapest.has_value();
      for (std::size_t member = 0; cheapest && member < state_.size(); ++member)
        holds &= cast_.members[member]->holds_at_a_glance((*cheapest)[member]);
      if (holds) {
        found = cheapest;
        to_beat = least - 1e-9;
      }
      // A failure brings new witnesses, and the walk needs its heat until it knows enough of them.
      const bool has_failed = cheapest && !holds;
      heat *= has_failed ? kCoolingAfterFailure : kCooling;
      // A walk can stick among plans that fail, as when a whole limb is unsent and no one joint
      // helps.
      stuck_for = has_passed ? 0 : stuck_for + 1;
      if (stuck_for > 0 && stuck_for % kPatience == 0) {
        start_at(found.value_or(best));
      } else if (has_failed) {
        start_at(current_plan());
      }
    }
    return found;
  }

 private:
  template <class Value>
  using ByWidth = std::array<Value, Width::MaxBits + 1>;

  struct Member {
    JointWidths widths;
    ByWidth<int> count{};
    int sent = 0;
    double bits = 0;           // of its deltas' lanes, in a frame
    std::vector<int> failed;   // witnesses
    double excess = 0;         // the sum of their shares beyond the budget
    std::vector<int> changed;  // the joints, in this step
  };
  using State = std::vector<Member>;

  const std::vector<int>& joints_of(std::size_t member) const {
    return cast_.footage(member).joints().joints;
  }
  int any_of(const std::vector<int>& joints) { return joints[random_.below(joints.size())]; }

  Plan current_plan() const {
    Plan plan;
    for (const Member& member : state_) plan.push_back(member.widths);
    return plan;
  }

  void start_at(const Plan& plan) {
    trial_.assign(plan.size(), {});
    for (std::size_t member = 0; member < plan.size(); ++member) {
      trial_[member].widths.assign(plan[member].size(), kUnsent);
      for (const int joint : joints_of(member)) set(member, joint, plan[member][joint]);
      trial_[member].changed.clear();
      for (int witness = 0; witness < cast_.members[member]->size(); ++witness)
        trial_[member].failed.push_back(witness);
    }
    state_ = trial_;
    for (std::size_t member = 0; member < plan.size(); ++member) assess(member, HUGE_VAL);
    state_ = trial_;
  }

  void set(std::size_t member, int joint, int width) {
    Member& own = trial_[member];
    const int old = own.widths[joint];
    own.widths[joint] = width;
    own.bits += delta_bits_[member][joint][width] - delta_bits_[member][joint][old];
    own.sent += static_cast<int>(width != kUnsent) - static_cast<int>(old != kUnsent);
    --own.count[old];
    ++own.count[width];
    own.changed.push_back(joint);
  }

  // Summed over the members, less what every table costs. It takes no frame but the first to go as
  // a record, which is near enough to steer by.
  double bits_of(const State& state) const {
    double bits = 0;
    for (const Member& member : state) bits += member.bits;
    for (int width = Width::MinBits + 1; width <= Width::MaxBits; ++width) {
      int slots = 0;
      for (const Member& member : state) slots = std::max(slots, member.count[width]);
      bits += record_share_ * slots * (lane_bits_at(width) - lane_bits_at(Width::MinBits));
    }
    return bits;
  }

  static double excess_of(const State& state) {
    double excess = 0;
    for (const Member& member : state) excess += member.excess;
    return excess;
  }

  // Finds the witnesses that the trial fails. False as soon as their excess is above `most`.
  bool assess(std::size_t member, double most) {
    Witnesses& witnesses = *cast_.members[member];
    Member& own = trial_[member];
    own.failed.clear();
    own.excess = 0;
    seen_in_.resize(std::max<std::size_t>(seen_in_.size(), witnesses.size()));
    ++assessment_;
    const auto passes = [&](std::vector<int>& list) {
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (seen_in_[list[i]] == assessment_) continue;
        seen_in_[list[i]] = assessment_;
        const double share = witnesses.share(list[i], own.widths);
        if (share <= kWholeBudget) continue;
        own.failed.push_back(list[i]);
        own.excess += share - 1 + kLeastExcess;
        std::swap(list[i], list[i / 4]);  // it is likely to fail again
        if (own.excess > most) return false;
      }
      return true;
    };
    return most >= 0 && passes(state_[member].failed) &&
           std::all_of(own.changed.begin(), own.changed.end(),
                       [&](int joint) { return passes(witnesses.moved_by(joint)); });
  }

  // With given selections, a slot's width changes for all who use it.
  bool change_slots() {
    const std::size_t chosen = random_.below(trial_.size());
    for (int left = random_.between(1, 2); left > 0; --left) {
      const std::size_t slot = random_.below(joints_of(chosen).size());
      const int width =
          trial_[chosen].widths[joints_of(chosen)[slot]] + (random_.percent(50) ? 1 : -1);
      if (width < Width::MinBits || width > Width::MaxBits) return false;
      for (std::size_t member = 0; member < trial_.size(); ++member) {
        if (slot < joints_of(member).size()) set(member, joints_of(member)[slot], width);
      }
    }
    return true;
  }

  // Two joints of a member swap their widths, or one joint's changes. If the members then fit no
  // one table, others follow with a joint of their own.
  bool change_joints() {
    const std::size_t chosen = random_.below(trial_.size());
    const int joint = any_of(joints_of(chosen));
    const int from = trial_[chosen].widths[joint];
    if (random_.percent(50)) {
      const int other = any_of(joints_of(chosen));
      set(chosen, joint, trial_[chosen].widths[other]);
      set(chosen, other, from);
      return trial_[chosen].widths[joint] != from;
    }
    int to = from + (random_.percent(50) ? 1 : -1);
    if (to < Width::MinBits || random_.percent(10)) to = kUnsent;
    if (from == kUnsent) to = random_.between(Width::MinBits, Width::MaxBits);
    if (to > Width::MaxBits) return false;
    set(chosen, joint, to);
    for (std::size_t member = 0; member < trial_.size(); ++member) {
      if (!trial_[member].changed.empty() || fits_changed_members(member)) continue;
      const std::vector<int> alike = joints_at(member, from);
      if (alike.empty()) return false;
      set(member, any_of(alike), to);
    }
    for (std::size_t member = 0; member < trial_.size(); ++member) {
      if (trial_[member].sent < 1 || trial_[member].sent > kSlots || !fits_changed_members(member))
        return false;
    }
    return true;
  }

  std::vector<int> joints_at(std::size_t member, int width) const {
    std::vector<int> joints = joints_of(member);
    std::erase_if(joints, [&](int joint) { return trial_[member].widths[joint] != width; });
    return joints;
  }

  bool fits_changed_members(std::size_t member) const {
    return std::all_of(trial_.begin(), trial_.end(), [&](const Member& other) {
      bool has_more = false;
      bool has_fewer = false;
      for (int width = Width::MinBits; !other.changed.empty() && width <= Width::MaxBits; ++width) {
        has_more |= trial_[member].count[width] > other.count[width];
        has_fewer |= trial_[member].count[width] < other.count[width];
      }
      return !has_more || !has_fewer;
    });
  }

  // A step that all members must take seldom suits the joint that each drew. So each may try its
  // other joints of that width.
  bool assess_with_other_joints(std::size_t member, double& room, double penalty) {
    Member& own = trial_[member];
    if (assess(member, room / penalty)) return true;
    if (cast_.has_selections || trial_.size() == 1 || own.changed.size() != 1) return false;
    const int from = state_[member].widths[own.changed[0]];
    const int to = own.widths[own.changed[0]];
    for (const int joint : joints_at(member, from)) {
      room += own.bits;
      set(member, own.changed[0], from);
      own.changed.clear();
      set(member, joint, to);
      room -= own.bits;
      if (assess(member, room / penalty)) return true;
    }
    return false;
  }

  // The chance is drawn first, as the most that the step may cost, so most steps end at a witness
  // or two.
  bool take_step(double temperature, double penalty) {
    trial_ = state_;
    if (!(cast_.has_selections ? change_slots() : change_joints())) return false;
    double room =
        bits_of(state_) - bits_of(trial_) - temperature * std::log((1 - random_.signed_unit()) / 2);
    for (const Member& member : trial_)
      room += member.changed.empty() ? 0 : penalty * member.excess;
    if (room < 0) return false;
    for (std::size_t member = 0; member < trial_.size(); ++member) {
      if (trial_[member].changed.empty()) continue;
      if (!assess_with_other_joints(member, room, penalty)) return false;
      room -= penalty * trial_[member].excess;
      trial_[member].changed.clear();
    }
    std::swap(state_, trial_);
    return true;
  }

  const Cast& cast_;
  Random random_{"annealing"};
  std::vector<std::vector<ByWidth<double>>> delta_bits_;  // for each member and joint
  double record_share_ = 0;  // of frames that start a clip, summed over the members
  int steps_ = 0;
  State state_;
  State trial_;
  std::uint64_t assessment_ = 0;
  std::vector<std::uint64_t> seen_in_;  // for each witness, the last assessment that tried it
};

}  // namespace

void anneal(const Cast& cast, Plan& best, int cycles, const std::function<void()>& on_better) {
  Annealer annealer(cast);
  for (int cycle = 0; cycle < cycles;) {
    std::optional<Plan> plan;
    do {
      const Plan start = plan.value_or(best);
      if (const std::optional<Plan> better = annealer.cool(start, kHot, start)) plan = better;
    } while (++cycle < cycles && cycle % kCyclesForEachAudit != 0);
    while (plan && !plan_holds(cast, *plan)) plan = annealer.cool(*plan, kWarm, best);
    if (!plan || mean_bits(cast, table_for(cast, *plan)) > mean_bits(cast, table_for(cast, best)))
      continue;
    best = *plan;
    on_better();
  }
}

}  // namespace posewire::suite
