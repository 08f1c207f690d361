#include "fit/fit.hpp"

#include <algorithm>
#include <cmath>

#include "fit/search.hpp"
#include "posewire/delta.hpp"
#include "posewire/identity.hpp"
#include "protocol/table_text.hpp"
#include "support/stopwatch.hpp"

namespace posewire::suite {
namespace {

constexpr int kCurvePoints = 14;

std::vector<Table> tables_to_beat() {
  std::vector<Table> tables = {parse_table("10x4,8x4,6x16")};
  for (int width = Width::MinBits; width <= Width::MaxBits; ++width)
    tables.push_back(*Table::Uniform(width));
  return tables;
}

SlotWidths slot_widths_of(const Table& table) {
  SlotWidths widths{};
  for (int slot = 0; slot < kSlots; ++slot) widths[slot] = table.widths()[slot].bits();
  return widths;
}

class Fitter {
 public:
  Fitter(ClipSet& clips, const ErrorBudget& budget, const FitOptions& options)
      : motion_(clips.facts()),
        budget_(budget),
        options_(options),
        footage_(clips,
                 [this] {
                   report({elapsed(), motion_.frames()});
                 }),
        costs_(footage_) {}

  FitAnswer answer() const {
    FitAnswer answer{motion_, budget_};
    for (const Table& table : tables_to_beat()) {
      answer.standard.push_back(tried(table));
      report({elapsed(), footage_.frames()});
    }
    const SearchState state = search(1, options_.seconds);
    if (state.best) answer.best = tried(*Table::For(*state.best));
    answer.is_finished = state.is_finished();
    answer.least_mean_bits = mean_of(state.least);
    answer.drawing = drawing_of(answer.shown());
    if (options_.with_curve) answer.curve = curve_of(answer);
    return answer;
  }

 private:
  double elapsed() const { return stopwatch_.elapsed().count(); }
  void report(const FitProgress& progress) const {
    if (options_.on_progress) options_.on_progress(progress);
  }
  double mean_of(BitCount bits) const {
    return static_cast<double>(bits) / static_cast<double>(footage_.frames());
  }

  SearchState search(double scale, double deadline) const {
    return search_tables(
        footage_, costs_, budget_.allowances(footage_, scale), [&](const SearchState& state) {
          FitProgress progress{
              elapsed(), footage_.frames(), scale * budget_.distance, {}, mean_of(state.least)};
          if (state.best) progress.mean_bits = mean_of(state.bits);
          progress.is_for_plot = scale != 1;
          report(progress);
          return progress.seconds < deadline;
        });
  }

  // By the reference, since BitCosts takes unused slots to have the least width.
  BitCount bits_of(const Table& table) const {
    BitCount bits = 0;
    Record last{};
    for (std::size_t frame = 0; frame < footage_.frames(); ++frame) {
      Pose pose{static_cast<std::uint8_t>(footage_.slots())};
      for (int slot = 0; slot < footage_.slots(); ++slot)
        pose.packed[slot] = footage_.packed(frame, slot);
      const Record record = to_record(table, pose);
      const int whole = record_bits(table);
      bits += footage_.starts_clip(frame)
                  ? whole
                  : std::min(whole, delta_bits(table, make_delta(last, record)));
      last = record;
    }
    return bits;
  }

  TriedTable tried(const Table& table) const {
    TriedTable result{.table = table, .mean_bits = mean_of(bits_of(table)), .holds = true};
    const std::vector<Landmark>& landmarks = footage_.landmarks();
    std::vector<std::pair<double, std::size_t>> worst(landmarks.size());  // squared, and the frame
    for (std::size_t frame = 0; frame < footage_.frames(); ++frame) {
      const std::vector<Position> received = footage_.received(frame, slot_widths_of(table));
      for (std::size_t i = 0; i < received.size(); ++i) {
        const double miss = squared_distance(received[i], footage_.spot(frame, i).truth);
        if (miss > worst[i].first) worst[i] = {miss, frame};
      }
    }
    const Allowances allowances = budget_.allowances(footage_);
    result.worst_by_joint.resize(motion_.joints);
    for (std::size_t i = 0; i < landmarks.size(); ++i) {
      const LandmarkMiss miss{std::sqrt(worst[i].first), allowances[i], landmarks[i].name,
                              worst[i].second};
      if (i == 0 || miss.distance > result.furthest.distance) result.furthest = miss;
      if (i == 0 ||
          miss.distance / miss.allowance > result.tightest.distance / result.tightest.allowance) {
        result.tightest = miss;
      }
      result.holds &= worst[i].first <= squared_limit(allowances[i]);
      double& of_joint = result.worst_by_joint[landmarks[i].joint];
      of_joint = std::max(of_joint, miss.distance);
    }
    return result;
  }

  FitDrawing drawing_of(const TriedTable& shown) const {
    const std::size_t frame = shown.furthest.frame;
    FitDrawing drawing{
        footage_.landmarks(), {}, footage_.received(frame, slot_widths_of(shown.table))};
    for (std::size_t i = 0; i < drawing.landmarks.size(); ++i)
      drawing.truth.push_back(footage_.spot(frame, i).truth);
    return drawing;
  }

  // From the least budget that a standard table meets to the least that they all do.
  std::vector<FitPoint> curve_of(const FitAnswer& answer) const {
    std::vector<double> scales;
    for (const TriedTable& table : answer.standard)
      scales.push_back(table.tightest.distance / table.tightest.allowance);
    const auto [least, most] = std::minmax_element(scales.begin(), scales.end());
    std::vector<FitPoint> curve;
    for (int left = kCurvePoints; left > 0 && *least > 0 && elapsed() < options_.seconds; --left) {
      const double scale = *least * std::pow(*most / *least, (left - 1.0) / (kCurvePoints - 1));
      const SearchState state = search(scale, elapsed() + (options_.seconds - elapsed()) / left);
      if (state.best)
        curve.push_back({scale * budget_.distance, mean_of(state.bits), state.is_finished()});
    }
    if (answer.best) {
      const auto is_tighter = [&](const FitPoint& point) {
        return point.budget < budget_.distance;
      };
      curve.insert(std::find_if(curve.begin(), curve.end(), is_tighter),
                   {budget_.distance, answer.best->mean_bits, answer.is_finished});
    }
    return curve;
  }

  Stopwatch stopwatch_;
  const MotionFacts& motion_;
  const ErrorBudget& budget_;
  const FitOptions& options_;
  Footage footage_;
  BitCosts costs_;
};

}  // namespace

const TriedTable* FitAnswer::best_uniform() const {
  const auto found = std::find_if(standard.begin() + 1, standard.end(),
                                  [](const TriedTable& each) { return each.holds; });
  return found == standard.end() ? nullptr : &*found;
}

FitAnswer fit_table(ClipSet& clips, const ErrorBudget& budget, const FitOptions& options) {
  return Fitter(clips, budget, options).answer();
}

std::optional<Table> colliding_standard_table(const Table& table) {
  for (const Table& other : tables_to_beat()) {
    if (other != table && type_id(other) == type_id(table)) return other;
  }
  return std::nullopt;
}

}  // namespace posewire::suite
