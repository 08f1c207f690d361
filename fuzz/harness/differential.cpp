#include "harness/differential.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/deep_seeds.hpp"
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

FuzzFinding finding_of(Rule rule, const JudgedCase& trial) {
  const std::vector<Finding>& findings = trial.judgement.findings();
  const Finding& finding = *std::find_if(findings.begin(), findings.end(),
                                         [&](const Finding& each) { return each.rule == rule; });
  FuzzFinding found{std::string(rule.id()),
                    fmt::format("FAIL {} ({})  {}  {}\n  {}\n", rule.id(), name_of(rule.level()),
                                rule.sentence(), rule.link(), printable(finding.message.where)),
                    {}};
  for (const std::string& line : finding.message.lines)
    found.explanation += "  " + printable(line) + '\n';
  std::int64_t id = 0;
  const std::span all(trial.exchanges);
  for (const Exchange& exchange : finding.exchange ? all.subspan(*finding.exchange, 1) : all)
    found.requests += request_json(finding.smaller.value_or(exchange.request), ++id) + '\n';
  return found;
}

}  // namespace

Differential::Differential(std::string_view target, Scope scope, Subject& subject, Guide guide)
    : scope_(std::move(scope)),
      subject_(subject, scope_.role()),
      asking_(scope_, subject_.offered(), kDefaultBudget),
      guide_(guide) {
  for (const Part part : parts_of(target)) {
    for (const Op op : Op::all()) {
      if (part_of(op) == part && has_raw_form(op) && asking_.has_use_for(op)) ops_.push_back(op);
    }
    for (const Property& property : all_properties()) {
      const bool suits = property.rarity != 0 && property.trait != Property::Trait::not_for_fuzzers;
      const bool can_run = property.promise ? property.can_run(subject_, level_)
                                            : asking_.has_use_for(property.ops[0]);
      if (property.part == part && suits && property.applies_at(level_) && can_run)
        properties_.push_back(&property);
    }
  }
}

const Finding* Differential::first_fault(const JudgedCase& trial) const {
  for (const Finding& finding : trial.judgement.findings()) {
    if (finding.rule.applies_at(level_) && !finding.rule.is_advisory()) return &finding;
  }
  return nullptr;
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

// Each operation has a target of its own, so a request takes another's form only if it has to.
JudgedCase Differential::examine_all(const Request& request, Reply& reply) const {
  if (scope_.layout().is_open() && subject_.offers(request.op())) return examine(request, reply);
  std::vector<NamedRequest> forms;
  asking_.add({}, request, forms);
  reply = {};
  for (const NamedRequest& form : forms) {
    Reply unused;
    JudgedCase trial = examine(form.request, unused);
    if (first_fault(trial) != nullptr || form.request.op() == request.op()) return trial;
  }
  return {};
}

JudgedCase Differential::run_raw(Op op, ByteDraw& draw) const {
  Reply reply;
  const Request request = read_raw_request(op, draw);
  JudgedCase trial = examine_all(request, reply);
  const std::optional<Request> again =
      first_fault(trial) == nullptr ? reencoding(request, reply) : std::nullopt;
  return again && subject_.offers(again->op()) ? examine(*again, reply) : trial;
}

JudgedCase Differential::run_property(const Property& property, ByteDraw& draw) const {
  draw.layout = &scope_.layout();
  if (property.promise) return run_trial(property, draw, &subject_, level_);
  Reply reply;
  for (const Request& request : drawn_requests(property, draw)) {
    JudgedCase trial = examine_all(request, reply);
    if (first_fault(trial) != nullptr) return trial;
  }
  return {};
}

JudgedCase Differential::run_picked(FuzzInput input) const {
  const std::size_t choice = input[0] % (ops_.size() + properties_.size());
  ByteDraw draw(input.subspan(1));
  return choice < ops_.size() ? run_raw(ops_[choice], draw)
                              : run_property(*properties_[choice - ops_.size()], draw);
}

std::optional<FuzzFinding> Differential::run(FuzzInput input) const {
  if (input.empty() || !has_anything_to_run()) return std::nullopt;
  const JudgedCase trial = run_picked(input);
  const Finding* fault = first_fault(trial);
  if (fault == nullptr) return std::nullopt;
  const Rule rule = fault->rule;
  // Asking again after a crash or a hang is slow.
  const bool can_shorten = rule != Rule("PRO-1") && !trial.exchanges.empty();
  return finding_of(rule, can_shorten ? without_needless_snapshots(trial, rule, subject_) : trial);
}

std::vector<Bytes> Differential::seeds() const {
  constexpr int kSeedsPerKind = 120;
  std::vector<Bytes> seeds;
  const auto add = [&](const Request& request, std::size_t most_bytes) {
    const auto op = std::find(ops_.begin(), ops_.end(), request.op());
    std::optional<Bytes> seed = op == ops_.end() ? std::nullopt : raw_form_of(request);
    if (!seed || seed->size() >= most_bytes) return;
    seed->insert(seed->begin(), static_cast<std::uint8_t>(op - ops_.begin()));
    seeds.push_back(*seed);
  };
  std::map<std::pair<Op, Rule>, int> seen;
  for (const VectorCase& each : golden_vectors().cases()) {
    // The many shapes differ little to a fuzzer, so they are thinned.
    const int number = seen[{each.request.op(), each.rules[0]}]++;
    if (number < kSeedsPerKind / 4 || number % kSeedsPerKind == 0) add(each.request, kMaxSeedBytes);
  }
  for (const Request& request : deep_requests()) add(request, 2 * kMaxSeedBytes);
  Random random("fuzzing seeds");
  for (std::size_t number = 0; number < 4 * properties_.size(); ++number) {
    Bytes& seed = seeds.emplace_back(256);
    for (std::uint8_t& byte : seed) byte = static_cast<std::uint8_t>(random.word());
    seed[0] = static_cast<std::uint8_t>(ops_.size() + number / 4);
  }
  return seeds;
}

Scope fuzzing_scope(const Arguments& arguments) {
  const std::string name = own_flag(arguments, "level").value_or("exact");
  const std::optional<Level> level = find_level(name);
  if (!level || level == Level::advisory)
    throw InputError("write --level=behaviour, --level=wire or --level=exact, not " +
                     in_quotes(name));
  return {*level,
          {},
          role_named(own_flag(arguments, "role").value_or("both")),
          GameLayout::of(own_flag(arguments, "table"), own_flag(arguments, "registry"))};
}

}  // namespace posewire::suite
