#include "harness/differential.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/raw_request.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/to_json.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxSeedBytes = 2048;

std::vector<Part> parts_of(std::string_view target) {
  static const std::map<std::string_view, std::vector<Part>> targets = {
      {"record", {Part::record}},
      {"delta", {Part::delta}},
      {"snapshot", {Part::receiver}},
      {"rotation", {Part::rotation, Part::narrowing}},
      {"identity", {Part::table, Part::identity}},
      {"selection", {Part::selection}},
      {"sender", {Part::sender}},
      {"all", {kParts.begin(), kParts.end()}}};
  const auto found = targets.find(target);
  if (found == targets.end()) {
    throw InputError(
        fmt::format("there is no target {}; choose record, delta, snapshot, rotation, identity, "
                    "selection, sender or all",
                    in_quotes(target)));
  }
  return found->second;
}

// Whatever was accepted must be written back in the canonical way.
std::optional<Request> reencoding(const Request& request, const Reply& reply) {
  if (!reply.ok()) return std::nullopt;
  if (const auto* asked = request.as<op::Decode>())
    return op::Encode{asked->widths, reply.of<op::Decode>().pose};
  if (const auto* asked = request.as<op::DeltaDecode>())
    return op::DeltaEncode{asked->widths, asked->baseline, reply.of<op::DeltaDecode>().bytes};
  if (request.as<op::Unpack>() != nullptr) return op::Pack{reply.of<op::Unpack>().quaternions};
  if (const auto* asked = request.as<op::Widen>())
    return op::Narrow{asked->width, reply.of<op::Widen>().packed};
  return std::nullopt;
}

FuzzFinding finding_of(Rule rule, const JudgedCase& trial) {
  const std::vector<Finding>& findings = trial.judgement.findings();
  const Finding& finding = *std::find_if(findings.begin(), findings.end(),
                                         [&](const Finding& each) { return each.rule == rule; });
  FuzzFinding found{std::string(rule.id()),
                    fmt::format("FAIL {} ({})  {}  {}\n  {}\n", rule.id(), name_of(rule.level()),
                                rule.sentence(), rule.link(), printable(finding.account.where)),
                    {}};
  for (const std::string& line : finding.account.lines)
    found.explanation += "  " + printable(line) + '\n';
  std::int64_t id = 0;
  const std::span all(trial.exchanges);
  for (const Exchange& exchange : finding.exchange ? all.subspan(*finding.exchange, 1) : all)
    found.requests += request_json(finding.smaller.value_or(exchange.request), ++id) + '\n';
  return found;
}

}  // namespace

Differential::Differential(std::string_view target, Level level, Subject& subject)
    : level_(level), subject_(subject) {
  for (const Part part : parts_of(target)) {
    for (const Op op : Op::all()) {
      const bool comparable = level >= Level::wire || op == Op("table");
      if (part_of(op) == part && comparable && has_raw_form(op) && subject.offers(op))
        ops_.push_back(op);
    }
    for (const Property& property : all_properties()) {
      const bool suits = property.rarity != 0 && property.trait != Property::Trait::not_for_fuzzers;
      if (property.part == part && suits && property.applies_at(level) &&
          property.can_run(subject, level))
        properties_.push_back(&property);
    }
  }
}

JudgedCase Differential::run_raw(Op op, FuzzInput input) const {
  ByteDraw draw(input);
  std::optional<Request> request = read_raw_request(op, draw);
  JudgedCase trial;
  for (; request && subject_.offers(request->op());
       request = reencoding(*request, trial.exchanges[0].reply)) {
    trial = judge_case({}, {*request, subject_.ask(*request), reference_answer(*request)});
    const std::vector<Finding>& findings = trial.judgement.findings();
    if (std::any_of(findings.begin(), findings.end(),
                    [&](const Finding& each) { return each.rule.applies_at(level_); }))
      break;
  }
  return trial;
}

std::optional<FuzzFinding> Differential::run(FuzzInput input) const {
  if (input.empty() || !has_anything_to_run()) return std::nullopt;
  const std::size_t choice = input[0] % (ops_.size() + properties_.size());
  ByteDraw draw(input.subspan(1));
  const JudgedCase trial =
      choice < ops_.size() ? run_raw(ops_[choice], input.subspan(1))
                           : run_trial(*properties_[choice - ops_.size()], draw, &subject_, level_);
  for (const Finding& finding : trial.judgement.findings()) {
    const Rule rule = finding.rule;
    if (!rule.applies_at(level_) || rule.is_advisory()) continue;
    // Asking again after a crash or a hang is slow.
    const bool can_shorten = rule != Rule("PRO-1") && !trial.exchanges.empty();
    return finding_of(rule,
                      can_shorten ? without_needless_snapshots(trial, rule, subject_) : trial);
  }
  return std::nullopt;
}

std::vector<Bytes> Differential::seeds() const {
  constexpr int kSeedsPerKind = 120;
  std::vector<Bytes> seeds;
  std::map<std::pair<Op, Rule>, int> seen;
  for (const VectorCase& each : golden_vectors().cases()) {
    const auto op = std::find(ops_.begin(), ops_.end(), each.request.op());
    if (op == ops_.end()) continue;
    // The many shapes differ little to a fuzzer, so they are thinned.
    const int number = seen[{*op, each.rules[0]}]++;
    std::optional<Bytes> seed = raw_form_of(each.request);
    if (!seed || seed->size() >= kMaxSeedBytes ||
        (number >= kSeedsPerKind / 4 && number % kSeedsPerKind != 0))
      continue;
    seed->insert(seed->begin(), static_cast<std::uint8_t>(op - ops_.begin()));
    seeds.push_back(*seed);
  }
  Random random("fuzzing seeds");
  for (std::size_t number = 0; number < 4 * properties_.size(); ++number) {
    Bytes seed(256);
    for (std::uint8_t& byte : seed) byte = static_cast<std::uint8_t>(random.word());
    seed[0] = static_cast<std::uint8_t>(ops_.size() + number / 4);
    seeds.push_back(seed);
  }
  return seeds;
}

Level fuzzing_level(const std::vector<std::string>& arguments, std::string_view otherwise) {
  const std::string name = own_flag(arguments, "level").value_or(std::string(otherwise));
  const std::optional<Level> level = find_level(name);
  if (!level || level == Level::advisory)
    throw InputError("write --level=behaviour, --level=wire or --level=exact, not " +
                     in_quotes(name));
  return *level;
}

}  // namespace posewire::suite
