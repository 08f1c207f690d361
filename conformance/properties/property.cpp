#include "properties/property.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judges/describe.hpp"
#include "judges/judge.hpp"
#include "protocol/operations.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/requests.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

struct TrialOver {};

}  // namespace

std::string Property::id() const { return fmt::format("property/{}/{}", name_of(part), name); }

bool Property::applies_at(Level level) const {
  if (promise) return promise->applies_at(level);
  return level >= Level::wire || part == Part::table;  // tables hold no words
}

bool Property::can_run(const Subject& subject, Level level) const {
  return std::all_of(ops.begin(), ops.end(), [&](Op op) {
    const bool helper =
        operation(op).part.value_or(part) != part && op != Op::table;  // it has the names
    return subject.offers(op) || (helper && level >= Level::wire);
  });
}

const std::vector<Property>& all_properties() {
  static const std::vector<Property> all = [] {
    std::vector<Property> list;
    for (const auto chapter :
         {table_properties, rotation_properties, narrowing_properties, record_properties,
          delta_properties, identity_properties, selection_properties, snapshot_properties}) {
      for (Property& property : chapter()) list.push_back(std::move(property));
    }
    return list;
  }();
  return all;
}

Trial run_trial(const Property& property, Draw& draw, Subject& subject) {
  Trial trial;
  Probe probe(property, subject, trial);
  try {
    property.run(draw, probe);
    if (property.promise) trial.judgement.cover({*property.promise, "PRO-1", "PRO-2"});
  } catch (const TrialOver&) {
    // The trial says why.
  }
  return trial;
}

Trial without_needless_snapshots(Trial trial, Rule rule, Subject& subject) {
  for (std::size_t i = trial.transcript.back().request.snapshots.size(); i-- > 0;) {
    Request shorter = trial.transcript.back().request;
    shorter.snapshots.erase(shorter.snapshots.begin() + static_cast<std::ptrdiff_t>(i));
    const Reply reply = subject.ask(shorter);
    Judgement judgement = judge(shorter, reply);
    if (judgement.broke(rule)) trial = {std::move(judgement), {{shorter, reply}}};
  }
  return trial;
}

Reply Probe::ask_or_refuse(Request request) {
  if (!subject_.offers(request.op)) return reference_answer(request);
  Reply reply = subject_.ask(request);
  trial_.skipped = reply.status == Status::skipped;
  if (trial_.skipped) throw TrialOver();
  const Exchange& exchange =
      trial_.transcript.emplace_back(Exchange{std::move(request), std::move(reply)});

  const Reply& got = exchange.reply;
  const bool is_list = exchange.request.op >= Op::pack && exchange.request.op <= Op::widen;
  const bool miscounted =
      is_list && got.words.size() + got.quaternions.size() !=
                     exchange.request.words.size() + exchange.request.quaternions.size();
  if (got.status == Status::refused || (got.ok() && !miscounted)) return got;
  trial_.judgement = judge(exchange.request, got);
  throw TrialOver();
}

Reply Probe::ask(Request request) {
  Reply reply = ask_or_refuse(std::move(request));
  if (reply.ok()) return reply;
  fail({trial_.transcript.empty() ? "" : describe(trial_.transcript.back().request),
        {"expected a result, got a refusal: " + in_quotes(reply.why)}});
}

void Probe::judge_reply_to(Request request) {
  const Reply reply = ask_or_refuse(std::move(request));
  trial_.judgement = judge(trial_.transcript.back().request, reply);
}

void Probe::fail(Account account) {
  trim_lines(account);
  trial_.judgement.fail(property_.promise.value(), std::move(account));
  throw TrialOver();
}

void Probe::fail_in_sequence(Account account) {
  trial_.needs_history = true;
  fail(std::move(account));
}

std::vector<Word> Probe::packed(std::vector<QuaternionBits> rotations) {
  return ask(ask::pack(std::move(rotations))).words;
}

Pose Probe::some_pose(Draw& draw) {
  std::vector<QuaternionBits> rotations = draw.rotations(kSlots);
  const std::size_t drawn = rotations.size();
  rotations.push_back(to_bits(kIdentity));
  Pose pose{static_cast<std::uint8_t>(kSlots - draw.between(0, kSlots))};
  const std::vector<Word> words = packed(std::move(rotations));
  for (std::size_t slot = 0; slot < kSlots; ++slot)
    pose.packed[slot] = words[std::min(slot, drawn)];
  return pose;
}

Pose Probe::convert(Op op, const Widths& widths, Pose pose) {
  const Table table = table_of(widths);
  for (int bits = Table::MinBits; bits <= Table::MaxBits; ++bits) {
    Request request{.op = op, .width = width_of(bits)};
    std::vector<int> slots;
    for (int slot = 0; slot < kSlots; ++slot) {
      if (table.widths()[slot] != request.width) continue;
      slots.push_back(slot);
      request.words.push_back(pose.packed[slot]);
    }
    if (slots.empty()) continue;
    const std::vector<Word> words = ask(std::move(request)).words;
    for (std::size_t i = 0; i < slots.size(); ++i) pose.packed[slots[i]] = words[i];
  }
  return pose;
}

Pose Probe::narrowed(const Widths& widths, const Pose& pose) {
  return convert(Op::narrow, widths, pose);
}

Pose Probe::rounded(const Widths& widths, const Pose& pose) {
  return convert(Op::widen, widths, narrowed(widths, pose));
}

}  // namespace posewire::suite
