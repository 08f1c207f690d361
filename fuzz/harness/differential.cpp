#include "harness/differential.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/shrink.hpp"
#include "harness/deep_seeds.hpp"
#include "harness/raw_request.hpp"
#include "harness/saved_finding.hpp"
#include "judges/judge.hpp"
#include "knobs/simplify.hpp"
#include "protocol/reference_codec.hpp"
#include "results/known_failures.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxSeedBytes = 2048;
constexpr std::size_t kAllowance = 2 << 20;  // in bytes of requests
constexpr Seconds kMostTimeToShrink{2};
// With this bit of the first byte, a request also goes to each operation that does the same work.
constexpr std::uint8_t kAsOthersToo = 0x80;

std::vector<Part> parts_of(std::string_view target) {
  static const std::map<std::string_view, std::vector<Part>> targets = {
      {"record", {Part::record}},
      {"delta", {Part::delta}},
      {"snapshot", {Part::receiver}},
      {"rotation", {Part::rotation, Part::narrowing}},
      {"identity", {Part::table, Part::identity}},
      {"selection", {Part::selection}},
      {"sender", {Part::sender}},
      {"lanes", {Part::lanes}},
      {"transform", {Part::transform}},
      {"mixed", {Part::mixed}},
      {"all", {kParts.begin(), kParts.end()}}};
  const auto found = targets.find(target);
  if (found == targets.end()) {
    throw InputError(
        fmt::format("there is no target {}; choose record, delta, snapshot, rotation, identity, "
                    "selection, sender, lanes, transform, mixed or all",
                    in_quotes(target)));
  }
  return found->second;
}

// Whatever was accepted must be written back in the canonical way.
std::optional<Request> reencoding(const Request& request, const Reply& reply) {
  if (!reply.ok() || is_in_game_terms(reply)) return std::nullopt;
  if (const auto* asked = request.as<op::Decode>())
    return op::Encode{asked->widths, reply.of<op::Decode>().pose};
  if (const auto* asked = request.as<op::DeltaDecode>())
    return op::DeltaEncode{asked->widths, asked->baseline, reply.of<op::DeltaDecode>().bytes};
  if (const auto* asked = request.as<op::LanesDecode>())
    return op::LanesEncode{asked->lanes, asked->baseline, reply.of<op::LanesDecode>().bytes};
  if (const auto* asked = request.as<op::TransformDecode>())
    return op::TransformEncode{asked->axes, reply.of<op::TransformDecode>().transform};
  if (request.as<op::Unpack>() != nullptr) return op::Pack{reply.of<op::Unpack>().quaternions};
  if (const auto* asked = request.as<op::Widen>())
    return op::Narrow{asked->width, reply.of<op::Widen>().packed};
  return std::nullopt;
}

// These judges only compare with the reference, so an answer that is the reference's needs none.
bool is_only_compared(const Request& request) {
  const std::optional<Part> part = part_of(request.op());
  return part == Part::record || part == Part::delta || part == Part::receiver ||
         part == Part::lanes || part == Part::mixed;
}

RuleSet known_rules(const std::optional<std::string>& file) {
  if (!file) return {};
  const RuleSet known = KnownFailures(TextFile(*file)).rules();
  std::vector<std::string> ids;
  for (const Rule rule : Rule::all()) {
    if (known[rule.index()]) ids.emplace_back(rule.id());
  }
  fmt::print(stderr, "posewire: the known failures excuse {}\n",
             ids.empty() ? "no rule" : listed(ids, "and") + ", for every input");
  return known;
}

}  // namespace

Differential::Differential(std::string_view target, const Expectations& expected, Subject& subject,
                           Guide guide)
    : scope_(expected.scope()),
      budget_(expected.budget()),
      known_(known_rules(expected.known_failures())),
      subject_(subject, scope_.role()),
      guide_(guide) {
  for (const Op op : Op::all())
    asking_as_.emplace_back(scope_, OpSet().set(op.index(), subject_.offers(op)), budget_);
  const Asking asking(scope_, subject_.offered(), budget_);
  const Level level = scope_.level();
  for (const Part part : parts_of(target)) {
    for (const Op op : Op::all()) {
      if (part_of(op) == part && has_raw_form(op))
        choices_.push_back({op, nullptr, asking.has_use_for(op)});
    }
    for (const Property& property : all_properties()) {
      const bool suits = property.rarity != 0 && property.trait != Property::Trait::not_for_fuzzers;
      const bool can_run = property.promise ? property.can_run(subject_, level)
                                            : asking.has_use_for(property.ops[0]);
      if (property.part == part && suits)
        choices_.push_back({property.ops[0], &property, can_run && property.applies_at(level)});
    }
  }
}

bool Differential::has_anything_to_run() const {
  return std::any_of(choices_.begin(), choices_.end(), std::mem_fn(&Choice::can_run));
}

JudgedCase Differential::examine(const Request& request, Reply& reply) const {
  reply = subject_.ask(request);
  // A sender is judged by its rules alone, and may not refuse.
  const bool needs_no_reference =
      guide_ == Guide::the_codec && request.as<op::Send>() != nullptr && reply.ok();
  Exchange exchange{request, reply, needs_no_reference ? reply : reference_answer(request),
                    lacking_};
  // Long inputs can pass the reference's limits.
  if (!exchange.expected.answered()) return {};
  if (is_only_compared(request) && !exchange.differs()) return {};
  return judge_case({}, std::move(exchange));
}

JudgedCase Differential::examine_all(const Request& request, bool as_others_too) const {
  std::vector<NamedRequest> forms;
  asking_as_[request.op().index()].add({}, request, forms);
  if (as_others_too) {
    for (const Op op : Asking::others_for(request.op()))
      asking_as_[op.index()].add({}, request, forms);
  }
  for (const NamedRequest& form : forms) {
    Reply reply;
    JudgedCase trial = examine(form.request, reply);
    // The reply to a known failure may not be fit to send back.
    const std::optional<Request> again =
        trial.judgement.fails_at(scope_.level()) ? std::nullopt : reencoding(form.request, reply);
    if (again && subject_.offers(again->op())) trial = examine(*again, reply);
    if (fault_in(trial) != nullptr) return trial;
  }
  return {};
}

JudgedCase Differential::run_choice(const Choice& choice, ByteDraw draw, bool as_others_too) const {
  if (choice.property == nullptr)
    return examine_all(read_raw_request(choice.op, draw), as_others_too);
  if (choice.property->promise) return run_trial(*choice.property, draw, &subject_, scope_.level());
  for (const Request& request : drawn_requests(*choice.property, draw, budget_)) {
    JudgedCase trial = examine_all(request, as_others_too);
    if (fault_in(trial) != nullptr) return trial;
  }
  return {};
}

// A judge blames the likeliest of the rules that a request leans on, and a fuzzer's leans on many.
// If a smaller request fails without putting that rule to the test, it was only a bystander.
JudgedCase Differential::with_least_request(JudgedCase trial) const {
  const Finding& fault = *fault_in(trial);
  const bool is_of_one_request = fault.exchange || !trial.promise;
  // Asking again after a crash or a hang is slow, and would blur the journal.
  if (!is_of_one_request || fault.rule == Rule("PRO-1") || notes_requests) return trial;
  const Request request = trial.exchanges.at(fault.exchange.value_or(0)).request;
  if (request.op() == Op("send")) return trial;  // its judge needs no guess

  std::size_t allowance = kAllowance;
  const Stopwatch stopwatch;
  const auto still_fails = [&](const Request& smaller) {
    if (!scope_.layout().admits(smaller)) return false;
    Reply reply;
    JudgedCase judged = examine(smaller, reply);
    const bool broke_down = judged.judgement.broke("PRO-1");
    if (broke_down || stopwatch.elapsed() > kMostTimeToShrink) allowance = 0;
    const Finding* left = fault_in(judged);
    if (broke_down || left == nullptr) return false;
    const Rule blamed = fault_in(trial)->rule;
    if (left->rule != blamed && judged.judgement.covered()[blamed.index()]) return false;
    trial = std::move(judged);
    return true;
  };
  simplified(shrunk(request, still_fails, allowance), still_fails, allowance);
  return trial;
}

std::optional<FuzzFinding> Differential::run(std::string_view input) const try {
  pack(kIdentity);  // libFuzzer gives up if its first input has no coverage
  ByteDraw draw(input);
  draw.layout = &scope_.layout();
  const Word first = draw.little_endian(1);
  const Choice& choice = choices_[first % kAsOthersToo % choices_.size()];
  if (input.empty() || !choice.can_run) return std::nullopt;
  JudgedCase trial = run_choice(choice, draw, first >= kAsOthersToo);
  if (fault_in(trial) == nullptr) return std::nullopt;
  trial = with_least_request(std::move(trial));
  const Finding* fault = fault_in(trial);
  FuzzFinding found = finding_of(fault->rule, trial);
  if (trial.promise && !fault->exchange) found.trial = label_of_trial(*choice.property, draw);
  found.input = input;
  return found;
} catch (const InputError& error) {
  exit_with_error(error.what());
}

std::vector<Bytes> Differential::seeds() const {
  constexpr int kSeedsPerKind = 120;
  std::vector<Bytes> seeds;
  const auto first_byte = [&](std::size_t choice) {
    const bool as_it_is = scope_.layout().is_open() && subject_.offers(choices_[choice].op);
    return static_cast<std::uint8_t>(as_it_is ? choice : choice + kAsOthersToo);
  };
  const auto add = [&](const Request& request, std::size_t most_bytes) {
    for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
      const auto& [op, property, can_run] = choices_[choice];
      if (op != request.op() || property != nullptr || !can_run) continue;
      std::optional<Bytes> seed = raw_form_of(request);
      if (!seed || seed->size() >= most_bytes) return;
      seed->insert(seed->begin(), first_byte(choice));
      seeds.push_back(*seed);
    }
  };
  std::map<std::pair<Op, Rule>, int> seen;
  for (const VectorCase& each : golden_vectors().cases()) {
    // The many shapes differ little to a fuzzer, so they are thinned.
    const int number = seen[{each.request.op(), each.rules[0]}]++;
    if (number < kSeedsPerKind / 4 || number % kSeedsPerKind == 0) add(each.request, kMaxSeedBytes);
  }
  for (const Request& request : deep_requests()) add(request, 2 * kMaxSeedBytes);
  Random random("fuzzing seeds");
  for (std::size_t number = 0; number < 4 * choices_.size(); ++number) {
    if (choices_[number / 4].property == nullptr || !choices_[number / 4].can_run) continue;
    Bytes& seed = seeds.emplace_back(256);
    for (std::uint8_t& byte : seed) byte = static_cast<std::uint8_t>(random.word());
    seed[0] = first_byte(number / 4);
  }
  return seeds;
}

}  // namespace posewire::suite
