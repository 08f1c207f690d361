#include <fmt/format.h>

#include <cmath>

#include "fit/fit.hpp"
#include "inspect/typed_input.hpp"
#include "motion/motion_report.hpp"
#include "posewire/identity.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

std::string length_text(const MotionFacts& motion, double distance) {
  return fmt::format("{:.4g} {}", distance, motion.unit ? motion.unit->name : "units");
}

std::string miss_text(const MotionFacts& motion, const LandmarkMiss& miss) {
  return fmt::format("{}, at {} in {}", length_text(motion, miss.distance), miss.landmark,
                     frame_name(motion, miss.frame));
}

std::string list_text(const std::vector<int>& numbers) {
  std::vector<std::string> items;
  items.reserve(numbers.size());
  for (const int number : numbers) items.push_back(std::to_string(number));
  return '[' + join(items, ", ") + ']';
}

std::string saving_text(const TriedTable& best, const TriedTable& other) {
  return fmt::format("{:.0f} % against {} ({:.1f} bits)",
                     100 * (1 - best.mean_bits / other.mean_bits), spelling_of(other.table),
                     other.mean_bits);
}

std::string proof_text(const FitAnswer& answer, const TriedTable& best) {
  if (answer.is_finished) return "optimal: no table within the budget costs less";
  return fmt::format(
      "stopped at --time. The optimum is at least {:.1f} bits, so this is at most {:.1f} % above "
      "it",
      std::floor(10 * answer.least_mean_bits) / 10,
      std::ceil(1000 * (best.mean_bits / answer.least_mean_bits - 1)) / 10);
}

}  // namespace

std::string frame_name(const MotionFacts& motion, std::size_t frame) {
  auto clip = motion.clips.begin();
  for (; frame >= clip->frames; ++clip) frame -= clip->frames;
  return fmt::format("frame {}{}", frame, motion.clips.size() > 1 ? " of " + clip->name() : "");
}

std::vector<FitFact> fit_facts(const FitAnswer& answer) {
  const MotionFacts& motion = answer.motion;
  std::string budget = length_text(motion, answer.budget.distance);
  for (const auto& [joint, distance] : answer.budget.by_joint)
    budget += "; " + answer.drawing.landmarks[joint].name + ' ' + length_text(motion, distance);
  if (!answer.best) {
    const LandmarkMiss& miss = answer.full().tightest;
    return {{"budget", budget},
            {"table", answer.is_finished ? "none: no table meets the budget"
                                         : "none was found before --time, though one may exist"},
            {"full", fmt::format("reaches {}, where {} is allowed", miss_text(motion, miss),
                                 length_text(motion, miss.allowance))}};
  }
  const TriedTable& best = *answer.best;
  const TriedTable* uniform = answer.best_uniform();
  std::vector<FitFact> facts = {
      {"budget", budget},
      {"table", table_suffix(best.table)},
      {"search", proof_text(answer, best)},
      {"cost", fmt::format("{:.1f} bits a frame, {:.2f} {}", best.mean_bits,
                           best.mean_bits * motion.rate() / 1000, bandwidth_unit(motion))},
      {"saving", saving_text(best, answer.full())},
      {"", uniform == nullptr ? "no uniform table meets the budget"
                              : saving_text(best, *uniform) + ", the best uniform table"},
      {"worst error", miss_text(motion, best.furthest)}};
  if (best.tightest.landmark != best.furthest.landmark)
    facts.push_back({"tightest", miss_text(motion, best.tightest)});
  std::vector<int> widths;
  for (const Width width : best.table.widths()) widths.push_back(width.bits());
  facts.push_back({"TypeId", hex_word(type_id(best.table))});
  facts.push_back({"precision", "NetworkBonePrecision.For(" + list_text(widths) + ')'});
  facts.push_back({"selection", list_text(motion.selection)});
  return facts;
}

std::vector<std::string> fit_notes(const FitAnswer& answer) {
  std::vector<std::string> notes;
  if (!answer.best) return notes;
  if (const std::optional<Table> other = colliding_standard_table(answer.best->table)) {
    notes.push_back(fmt::format(
        "WARNING: this table's TypeId collides with that of {}. The handshake would let the two "
        "connect, and every pose would be decoded wrongly. Change the budget a little.",
        spelling_of(*other)));
  }
  if (answer.motion.clips.size() == 1) {
    notes.emplace_back(
        "This table is fitted to one clip, and other motion can break its budget: a table fitted "
        "on a walk breaks it on a leap by 10 to 20 %. Give all the clips that the character has.");
  }
  if (const std::optional<std::string> note = left_out_note(answer.motion))
    notes.push_back(*note + " The errors here take them to keep their true rotations.");
  return notes;
}

std::string progress_text(const FitProgress& progress) {
  if (!progress.budget)
    return fmt::format("{:.0f} s, {} read", progress.seconds, counted(progress.frames, "frame"));
  return fmt::format(
      "{:.0f} s, {}within {:.4g}: {} so far, optimum at least {:.1f}", progress.seconds,
      progress.is_for_plot ? "plot, " : "", *progress.budget,
      progress.mean_bits ? fmt::format("{:.1f} bits", *progress.mean_bits) : "no table",
      progress.least_mean_bits);
}

std::string fit_text(const FitAnswer& answer) {
  const MotionFacts& motion = answer.motion;
  std::string text =
      fmt::format("{}: {}\n\n", printable(motion_title(motion)), motion_summary(motion));
  for (const FitFact& fact : fit_facts(answer))
    text += fmt::format("{:<13}{}\n", fact.label, printable(fact.text));
  if (!answer.best) return text;
  text += "\nslot  width  worst error  index  joint\n";
  for (std::size_t slot = 0; slot < motion.slots.size(); ++slot) {
    const int joint = motion.selection[slot];
    text += fmt::format("{:>4}{:>7}{:>13.4g}{:>7}  {}\n", slot,
                        answer.best->table.widths()[slot].bits(),
                        answer.best->worst_by_joint[joint], joint, excerpt(motion.slots[slot]));
  }
  return text + notes_text(fit_notes(answer));
}

}  // namespace posewire::suite
