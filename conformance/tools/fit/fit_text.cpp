#include <fmt/format.h>

#include <cmath>

#include "fit/fit.hpp"
#include "motion/motion_report.hpp"
#include "posewire/identity.hpp"
#include "protocol/table_text.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

std::string saving_text(const FitAnswer& answer, const TriedTable& other) {
  return fmt::format("{:.0f} % against {} ({:.1f} bits)",
                     100 * (1 - answer.mean_bits / other.mean_bits), spelling_of(other.table),
                     other.mean_bits);
}

std::string proof_text(const FitAnswer& answer) {
  if (answer.is_proved)
    return answer.has_selections
               ? "optimal: no table within the budget costs less with these joints"
               : "optimal: no table costs less";
  if (!answer.was_stopped)
    return "the cheapest that was found; it is not proved to be the cheapest";
  return fmt::format("stopped at --time. No table within the budget costs less than {:.1f} bits",
                     std::floor(10 * answer.least_mean_bits) / 10);
}

std::string refusal_text(const FitAnswer& answer) {
  if (answer.is_proved) return "none: no table meets the budget";
  if (answer.was_stopped) return "none was found before --time, though one may exist";
  return fmt::format("none was found: even at full, {} break the budget",
                     answer.has_selections ? "these joints" : "the best joints for the 24 slots");
}

std::string budget_text(const CharacterAnswer& character) {
  const MotionFacts& motion = character.motion;
  std::string text = length_text(motion, character.budget.distance);
  if (motion.size > 0)
    text += fmt::format(", {:.3g} % of its size", 100 * character.budget.distance / motion.size);
  for (const auto& [joint, distance] : character.budget.by_joint)
    text += "; " + motion.names[joint] + ' ' + length_text(motion, distance);
  return text;
}

std::string facts_text(const FitFacts& facts) {
  std::string text;
  for (const std::vector<std::string>& fact : facts)
    text += fmt::format("{:<13}{}\n", fact[0], printable(fact[1]));
  return text;
}

std::string slots_text(const CharacterAnswer& character, const Table& table) {
  std::string text = "\nslot  width  worst error  joint\n";
  for (std::size_t slot = 0; slot < character.motion.slots.size(); ++slot) {
    text += fmt::format("{:>4}{:>7}{:>13.4g}  {}\n", slot, table.widths()[slot].bits(),
                        character.misses[character.motion.selection[slot]].distance,
                        printable(character.motion.slots[slot]));
  }
  return text + "\nTo hold new clips to this table, add them to:\n" +
         shell_command(character.measure_command) + '\n';
}

}  // namespace

std::string character_title(const CharacterAnswer& character) {
  return character.files.size() == 1 ? motion_title(character.motion)
                                     : excerpt(join(character.files, ", "), 200);
}

FitFacts table_facts(const FitAnswer& answer) {
  if (!answer.table) return {{"table", refusal_text(answer)}};
  std::vector<std::string> widths;
  for (const Width width : answer.table->widths()) widths.push_back(std::to_string(width.bits()));
  const bool is_shared = answer.characters.size() > 1;
  return {{"table", table_suffix(*answer.table)},
          {"search", proof_text(answer)},
          {"cost",
           fmt::format("{:.1f} bits a frame, {:.2f} {}", answer.mean_bits, answer.kbit_per_second(),
                       is_shared ? "kbit/s, for the mean character"
                                 : bandwidth_unit(answer.characters[0].motion))},
          {"saving", saving_text(answer, answer.full())},
          {"", answer.best_uniform
                   ? saving_text(answer, *answer.best_uniform) + ", the best uniform table"
                   : "no uniform table meets the budget"},
          {"TypeId", hex_word(type_id(*answer.table))},
          {"precision", "NetworkBonePrecision.For([" + join(widths, ", ") + "])"}};
}

FitFacts character_facts(const FitAnswer& answer, const CharacterAnswer& character) {
  const MotionFacts& motion = character.motion;
  FitFacts facts = {
      {"budget", budget_text(character)},
      {"judged on",
       fmt::format("{}, with unsent joints {}",
                   character.drawing.is_stand_in ? "the joints, as there is no mesh" : "the skin",
                   motion.unsent == Unsent::at_rest ? "at rest" : "animated")}};
  if (const std::optional<double> alone = character.mean_bits_alone) {
    facts.push_back(
        {"cost",
         fmt::format(
             "{:.1f} bits a frame. Alone it needs {:.1f}, so sharing costs it {:.1f} ({:.1f} %)",
             character.mean_bits, *alone, character.mean_bits - *alone,
             100 * (character.mean_bits / *alone - 1))});
  }
  const SkinMiss tightest = character.budget.tightest(character.misses);
  if (!answer.table) {
    facts.push_back(
        {"full", fmt::format("reaches {}, where {} is allowed", miss_text(motion, tightest),
                             length_text(motion, character.budget.of(tightest.joint)))});
  } else {
    facts.push_back({"worst error", "on the frames, " + miss_text(motion, character.on_frames)});
    if (character.between_frames)
      facts.push_back(
          {"", "at fresh times between them, " + miss_text(motion, *character.between_frames)});
    if (tightest.joint != furthest_of(character.misses).joint)
      facts.push_back({"tightest", miss_text(motion, tightest)});
  }
  facts.push_back({"selection", join(motion.slots, ", ")});
  std::vector<std::string> missed;
  for (const MissedJoint& joint : character.missed)
    missed.push_back(joint.name + " (" + length_text(motion, joint.distance) + ')');
  if (!missed.empty()) facts.push_back({"missed most", join(missed, ", ")});
  return facts;
}

std::vector<std::string> fit_notes(const FitAnswer& answer) {
  std::vector<std::string> notes;
  if (!answer.table) return notes;
  if (const std::optional<Table> other = colliding_standard_table(*answer.table)) {
    notes.push_back(fmt::format(
        "WARNING: this table's TypeId collides with that of {}. The handshake would let the two "
        "connect, and every pose would be decoded wrongly. Change the budget a little.",
        spelling_of(*other)));
  }
  for (const CharacterAnswer& character : answer.characters) {
    if (character.motion.clips.size() == 1) {
      notes.push_back(character_title(character) +
                      " is fitted to one clip, and other motion can break its budget. Give all the "
                      "clips that the character has.");
    }
    const std::optional<std::string> left_out = left_out_note(character.motion);
    if (left_out && character.motion.unsent == Unsent::animated)
      notes.push_back(*left_out + " The errors here take them to keep their true rotations.");
  }
  return notes;
}

std::string fit_text(const FitAnswer& answer) {
  std::string text = facts_text(table_facts(answer));
  for (const CharacterAnswer& character : answer.characters) {
    text += fmt::format("\n{}: {}\n\n{}", printable(character_title(character)),
                        motion_summary(character.motion),
                        facts_text(character_facts(answer, character)));
    if (answer.table) text += slots_text(character, *answer.table);
  }
  return text + notes_text(fit_notes(answer));
}

}  // namespace posewire::suite
