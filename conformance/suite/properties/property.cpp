#include "properties/property.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judges/describe.hpp"
#include "judges/geometry.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

struct TrialOver {};

// Converts the slots of each width together.
Pose by_width(const Widths& widths, Pose pose, auto convert) {
  const Table table = table_of(widths);
  for (int bits = Table::MinBits; bits <= Table::MaxBits; ++bits) {
    std::vector<int> slots;
    std::vector<Word> words;
    for (int slot = 0; slot < kSlots; ++slot) {
      if (table.widths()[slot].bits() != bits) continue;
      slots.push_back(slot);
      words.push_back(pose.packed[slot]);
    }
    if (!slots.empty()) words = convert(width_of(bits), words);
    for (std::size_t i = 0; i < slots.size(); ++i) pose.packed[slots[i]] = words[i];
  }
  return pose;
}

}  // namespace

std::string Property::id() const { return fmt::format("property/{}/{}", name_of(part), name); }

bool Property::applies_at(Level level) const {
  if (promise) return promise->applies_at(level);
  return level >= Level::wire || part == Part::table;  // tables hold no words
}

bool Property::can_run(const Subject& subject, Level level) const {
  return std::all_of(ops.begin(), ops.end(), [&](Op op) {
    const bool helper = !serves(part_of(op).value_or(part), part);
    return subject.offers(op) || (helper && level >= Level::wire);
  });
}

const std::vector<Property>& all_properties() {
  static const std::vector<Property> all = [] {
    std::vector<Property> list;
    for (const auto chapter :
         {table_properties, rotation_properties, narrowing_properties, record_properties,
          delta_properties, identity_properties, selection_properties, snapshot_properties,
          lanes_properties, transform_properties, mixed_properties, knob_properties}) {
      for (Property& property : chapter()) list.push_back(std::move(property));
    }
    return list;
  }();
  return all;
}

JudgedCase run_trial(const Property& property, Draw& draw, Subject* subject, Level level) {
  JudgedCase trial{property.id(), property.part};
  trial.promise = property.promise;
  trial.exchanges.reserve(8);
  Probe probe(property, subject, level, draw.layout, trial);
  try {
    property.run(draw, probe);
    trial.judgement.cover({property.promise.value(), "PRO-1", "PRO-2"});
  } catch (const TrialOver&) {
    // The trial says why.
  }
  if (trial.judgement.findings().empty()) return trial;
  for (const Property& other : all_properties()) {
    const bool rests_on_it =
        property.trait == Property::Trait::foundation && other.part == property.part;
    if (other.promise && (&other == &property || rests_on_it))
      trial.judgement.put_at_stake(*other.promise);
  }
  return trial;
}

std::vector<Request> drawn_requests(const Property& property, Draw& draw, int budget) {
  std::vector<Request> requests;
  JudgedCase unused;
  Probe probe(property, nullptr, Level::exact, draw.layout, unused);
  probe.budget_ = budget;
  probe.drawn_ = &requests;
  property.run(draw, probe);
  return requests;
}

Reply Probe::ask_or_refuse(const Request& request) {
  if (drawn_ != nullptr) {
    drawn_->push_back(request);
    return {};
  }
  if (layout_ != nullptr && !layout_->admits(request)) throw TrialOver();
  Reply expected = reference_answer(request);
  if (subject_ != nullptr && !subject_->offers(request.op())) return expected;
  const Exchange& exchange = trial_.exchanges.emplace_back(
      Exchange{request, subject_ == nullptr ? expected : subject_->ask(request), expected});
  trial_.skipped = exchange.reply.status == Status::skipped;
  if (trial_.skipped) throw TrialOver();

  const bool is_well_formed = exchange.reply.answered() && !miscount(request, exchange.reply);
  const std::optional<Reply> usable = is_well_formed ? in_words(exchange, level_) : std::nullopt;
  const std::optional<Part> part = part_of(request.op());
  // Keeping a promise does not make a wrong answer right.
  const bool is_compared = level_ >= Level::wire && part && serves(*part, property_.part);
  if (!usable || (is_compared && exchange.differs())) {
    const Judgement judgement = judge(exchange);
    for (Finding finding : judgement.findings()) {
      finding.exchange = trial_.exchanges.size() - 1;
      if (!usable || finding.rule.shows_in(property_.part))
        trial_.judgement.add(std::move(finding));
    }
  }
  if (!usable) throw TrialOver();
  return *usable;
}

Reply Probe::accepted(const Request& request) {
  Reply reply = ask_or_refuse(request);
  if (reply.ok()) return reply;
  fail({describe(request), {"expected a result, got a refusal: " + in_quotes(reply.why)}});
}

void Probe::require_refusal(const Request& request) {
  if (ask_or_refuse(request).ok())
    fail({describe(request), {"expected a refusal of its own output, cut short; got a result"}});
}

void Probe::restart() {
  if (subject_ != nullptr) subject_->restart();
}

void Probe::fail(Message message) {
  trim_lines(message);
  trial_.judgement.fail(property_.promise.value(), std::move(message));
  throw TrialOver();
}

void Probe::fail_in_sequence(Message message) {
  trial_.needs_history = true;
  fail(std::move(message));
}

std::vector<Word> Probe::packed(const std::vector<QuaternionBits>& rotations) {
  constexpr double kFarApartDegrees = 20;
  std::vector<Word> words = ask(op::Pack{rotations}).packed;
  // Otherwise all the poses would be one, and any promise about them would hold.
  if (words.front() == words.back() &&
      degrees_between(to_doubles(rotations.front()), to_doubles(rotations.back())) >
          kFarApartDegrees) {
    fail({"pack " + describe(rotations.front()),
          {fmt::format("it cannot be tested, since {} is packed to the same word",
                       describe(rotations.back()))}});
  }
  return words;
}

Pose Probe::pose_of(std::vector<QuaternionBits> rotations) {
  const std::size_t given = rotations.size();
  rotations.push_back(to_bits(kIdentity));
  const std::vector<Word> words = packed(rotations);
  Pose pose{kSlots};
  for (std::size_t slot = 0; slot < kSlots; ++slot)
    pose.packed[slot] = words[std::min(slot, given)];
  return pose;
}

Pose Probe::some_pose(Draw& draw) {
  std::vector<QuaternionBits> rotations = draw.rotations(kSlots);
  const auto count = static_cast<std::uint8_t>(kSlots - draw.between(0, kSlots));
  return {count, pose_of(std::move(rotations)).packed};
}

Pose Probe::narrowed(const Widths& widths, const Pose& pose) {
  return by_width(widths, pose, [&](Width width, const std::vector<Word>& words) {
    return ask(op::Narrow{width, words}).narrowed;
  });
}

Pose Probe::rounded(const Widths& widths, const Pose& pose) {
  return by_width(widths, narrowed(widths, pose), [&](Width width, const std::vector<Word>& lanes) {
    return ask(op::Widen{width, lanes}).packed;
  });
}

}  // namespace posewire::suite
