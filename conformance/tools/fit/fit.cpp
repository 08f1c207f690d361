#include "fit/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "fit/search.hpp"
#include "posewire/identity.hpp"
#include "protocol/table_text.hpp"
#include "support/sorting.hpp"
#include "support/stopwatch.hpp"

namespace posewire::suite {
namespace {

// Audits between the frames take most of the time, so without them there is time for more.
constexpr int kCycles = 8;
constexpr int kCyclesOnFrames = 24;
constexpr int kCurvePoints = 8;
constexpr double kMostAtFreshTimes = 1.05;  // of the budget
constexpr std::size_t kMissedJointsListed = 8;

std::vector<Table> tables_to_beat() {
  std::vector<Table> tables = {parse_table("10x4,8x4,6x16")};
  for (int width = Width::MinBits; width <= Width::MaxBits; ++width)
    tables.push_back(*Table::Uniform(width));
  return tables;
}

JointWidths widths_under(const Table& table, const std::vector<int>& selection,
                         std::size_t joints) {
  JointWidths widths(joints, kUnsent);
  for (std::size_t slot = 0; slot < selection.size(); ++slot)
    widths[selection[slot]] = table.widths()[slot].bits();
  return widths;
}

std::vector<std::string> measure_command(const Character& files, const CharacterAnswer& character,
                                         const Table& table) {
  std::vector<std::string> words = {"posewire", "measure"};
  for (const std::string& path : files.paths) words.push_back(path);
  for (const std::string& option : files.options) words.push_back(option);
  words.insert(words.end(), {"--table", table_suffix(table)});
  for (const std::string& value : character.budget.typed)
    words.insert(words.end(), {"--within", value});
  const std::vector<std::string>& slots = character.motion.slots;
  const bool has_comma = join(slots, "").find(',') != std::string::npos;
  for (const std::string& value : has_comma ? slots : std::vector{join(slots, ",")})
    words.insert(words.end(), {"--joints", value});
  return words;
}

FitDrawing drawing_of(const Footage& footage, const ErrorBudget& budget, const JointWidths& widths,
                      Moment moment) {
  const Mesh& mesh = footage.mesh(moment.clip);
  const Skeleton& skeleton = footage.skeleton(moment.clip);
  const Frame frame = footage.pose(moment);
  const std::vector<Position> truth = mesh.places(frame, placed(skeleton, frame));
  FitDrawing drawing{
      mesh.places(frame, placed(skeleton, footage.shown(moment.clip, frame, widths))),
      {},
      mesh.parts().triangles,
      mesh.parts().is_stand_in};
  for (int vertex = 0; vertex < std::ssize(truth); ++vertex)
    drawing.shares.push_back(glm::distance(truth[vertex], drawing.places[vertex]) /
                             budget.of(mesh.joint_of(vertex)));
  return drawing;
}

std::vector<MissedJoint> missed_joints(const Footage& footage, const ErrorBudget& budget,
                                       const JointWidths& widths) {
  std::vector<MissedJoint> missed;
  for (int joint = 0; joint < std::ssize(widths); ++joint) {
    const double distance = widths[joint] == kUnsent ? footage.miss_without(joint) : 0;
    if (distance > budget.distance / 100)
      missed.push_back({footage.motion().names[joint], distance});
  }
  sort_by_descending(missed, [](const MissedJoint& joint) { return joint.distance; });
  missed.resize(std::min(missed.size(), kMissedJointsListed));
  return missed;
}

class Fitter {
 public:
  Fitter(std::vector<FitCharacter>& characters, const FitOptions& options)
      : characters_(characters), options_(options), poll_([this] { return keep_searching(); }) {
    for (FitCharacter& character : characters) footage_.emplace_back(character.clips, poll_);
    cast_ = cast_of(witnesses_, 1, options.on_frames_only);
  }

  FitAnswer answer() {
    SearchResult result;
    do {
      result = search(cast_, cycles_, "searching");
    } while (!holds_at_fresh_times(result));
    const SharedTable shared = table_for(cast_, result.plan);
    FitAnswer answer{.has_selections = cast_.has_selections,
                     .is_proved = result.is_proved,
                     .mean_bits = mean_bits(cast_, shared),
                     .least_mean_bits = result.least_bits};
    if (result.holds) answer.table = shared.table;
    for (std::size_t member = 0; member < footage_.size(); ++member) {
      CharacterAnswer& character =
          answer.characters.emplace_back(described(member, shared, result.plan[member]));
      if (result.holds && footage_.size() > 1)
        character.mean_bits_alone = bits_alone(member, result.plan[member]);
    }
    answer.was_stopped = !keep_searching();

    activity_ = "trying the standard tables";
    for (const Table& table : tables_to_beat()) {
      const TriedTable& standard = answer.standard.emplace_back(tried({table, shared.selections}));
      if (answer.best_uniform || answer.standard.size() == 1 || standard.share > kWholeBudget)
        continue;
      if (plan_holds(cast_, at_one_width(result.plan, table.widths()[0].bits())))
        answer.best_uniform = standard;
    }
    if (options_.with_curve) answer.curve = curve_of(answer.standard);
    return answer;
  }

 private:
  bool keep_searching() const {
    const double seconds = stopwatch_.elapsed().count();
    if (options_.on_progress) options_.on_progress(seconds, activity_);
    return seconds < deadline_;
  }

  Cast cast_of(std::deque<Witnesses>& witnesses, double scale, bool on_frames_only) const {
    Cast cast{.has_selections = true, .keep_searching = poll_};
    for (std::size_t member = 0; member < footage_.size(); ++member) {
      cast.members.push_back(&witnesses.emplace_back(
          footage_[member], characters_[member].budget.times(scale), on_frames_only, poll_));
      cast.has_selections &= footage_[member].joints().is_selection;
    }
    return cast;
  }

  SearchResult search(const Cast& cast, int cycles, const std::string& activity) {
    activity_ = activity;
    return search_plans(cast, cycles, [&](double bits) {
      activity_ = fmt::format("{}: {:.1f} bits so far", activity, bits);
    });
  }

  // If not, the witnesses have learnt from these times, and the next call draws others.
  bool holds_at_fresh_times(const SearchResult& result) {
    fresh_.clear();
    bool holds = true;
    for (std::size_t member = 0; !options_.on_frames_only && member < footage_.size(); ++member) {
      const ErrorBudget& budget = characters_[member].budget;
      fresh_.push_back(audit(footage_[member], budget, result.plan[member], {.on_frames = false},
                             fresh_times_, poll_));
      if (!result.holds || budget.share(budget.tightest(fresh_.back())) <= kMostAtFreshTimes)
        continue;
      witnesses_[member].learn(fresh_.back(), result.plan[member]);
      holds = false;
    }
    return holds;
  }

  CharacterAnswer described(std::size_t member, const SharedTable& shared,
                            const JointWidths& widths) const {
    const Footage& footage = footage_[member];
    const Character& files = characters_[member].clips.character();
    CharacterAnswer character{footage.motion(), characters_[member].budget, files.paths};
    character.motion.select(shared.selections[member]);
    character.measure_command = measure_command(files, character, shared.table);
    character.mean_bits = footage.mean_bits(shared.table, shared.selections[member]);
    character.misses = misses_on_frames(footage, widths, poll_);
    character.on_frames = furthest_of(character.misses);
    if (!fresh_.empty()) {
      character.between_frames = furthest_of(fresh_[member]);
      for (const SkinMiss& miss : fresh_[member]) {
        if (miss.distance > character.misses[miss.joint].distance)
          character.misses[miss.joint] = miss;
      }
    }
    character.missed = missed_joints(footage, character.budget, widths);
    character.drawing = drawing_of(footage, character.budget, widths,
                                   character.budget.tightest(character.misses).moment);
    return character;
  }

  // The widths that it has in the cast are one answer, and a search of its own gives another.
  double bits_alone(std::size_t member, const JointWidths& in_cast) {
    const Cast alone{{cast_.members[member]}, cast_.has_selections, poll_};
    const double bits = mean_bits(alone, table_for(alone, {in_cast}));
    if (!keep_searching()) return bits;
    const SearchResult own = search(alone, cycles_, fmt::format("character {} alone", member + 1));
    return own.holds ? std::min(bits, mean_bits(alone, table_for(alone, own.plan))) : bits;
  }

  TriedTable tried(const SharedTable& shared) const {
    TriedTable result{shared.table, mean_bits(cast_, shared)};
    for (std::size_t member = 0; member < footage_.size(); ++member) {
      const std::vector<std::string>& names = footage_[member].motion().names;
      const ErrorBudget& budget = characters_[member].budget;
      const SkinMisses misses = misses_on_frames(
          footage_[member], widths_under(shared.table, shared.selections[member], names.size()),
          poll_);
      if (budget.share(budget.tightest(misses)) < result.share) continue;
      result.share = budget.share(budget.tightest(misses));
      result.distance = furthest_of(misses).distance;
      result.joint = names[furthest_of(misses).joint];
    }
    return result;
  }

  // A short search on the frames for each of some budgets that span those of the standard tables.
  std::vector<FitPoint> curve_of(const std::vector<TriedTable>& standard) {
    const double most = std::max(standard[1].share, 1.0);
    const double least = std::min(standard.back().share, 1.0);
    std::vector<FitPoint> curve;
    for (int left = kCurvePoints; left > 0 && least > 0; --left) {
      const double now = stopwatch_.elapsed().count();
      if (now >= options_.seconds) break;
      deadline_ = now + (options_.seconds - now) / left;
      const double scale = least * std::pow(most / least, (left - 1.0) / (kCurvePoints - 1));
      std::deque<Witnesses> witnesses;
      const Cast cast = cast_of(witnesses, scale, true);
      const SearchResult result =
          search(cast, 1, fmt::format("plot, {:.2g} times the budget", scale));
      if (result.holds) curve.push_back({scale, mean_bits(cast, table_for(cast, result.plan))});
    }
    return curve;
  }

  Stopwatch stopwatch_;
  const std::vector<FitCharacter>& characters_;
  const FitOptions& options_;
  int cycles_ = options_.on_frames_only ? kCyclesOnFrames : kCycles;
  double deadline_ = options_.seconds;
  std::string activity_ = "reading the clips";
  KeepSearching poll_;
  std::deque<Footage> footage_;
  std::deque<Witnesses> witnesses_;
  Cast cast_;
  Random fresh_times_{"fresh times"};
  std::vector<std::vector<SkinMiss>> fresh_;  // for each member, unless only the frames count
};

}  // namespace

double FitAnswer::kbit_per_second() const {
  double sum = 0;
  for (const CharacterAnswer& character : characters)
    sum += character.mean_bits * character.motion.rate() / 1000;
  return sum / static_cast<double>(characters.size());
}

FitAnswer fit_table(std::vector<FitCharacter>& cast, const FitOptions& options) {
  return Fitter(cast, options).answer();
}

std::optional<Table> colliding_standard_table(const Table& table) {
  for (const Table& other : tables_to_beat()) {
    if (other != table && type_id(other) == type_id(table)) return other;
  }
  return std::nullopt;
}

}  // namespace posewire::suite
