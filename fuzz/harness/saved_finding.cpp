#include "harness/saved_finding.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "adapter/from_json.hpp"
#include "judges/judge.hpp"
#include "support/digest.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

struct Saved {
  std::optional<Rule> rule;
  std::vector<Request> requests;
  std::size_t earlier = 0;  // so many of them only set the scene
  std::string property;     // these three are for a broken promise
  Bytes choices;
  std::string rehearsal;
};

// Services run their fuzzers where there is no simdjson.
#ifdef POSEWIRE_FUZZ_READS_NO_JSON
void read_lines(TextFile& file, Saved& /*saved*/) {
  file.fail("a fuzzer that is built for a service cannot read it; use an ordinary build");
}
#else
void read_label(const JsonValue& label, Saved& saved) {
  saved.rule = Rule::find(label["rule"].text());
  saved.earlier = label["earlier"].natural();
  if (!label.find("property")) return;
  saved.property = label["property"].text();
  saved.choices = label["choices"].hex();
  saved.rehearsal = label["rehearsal"].text();
}

void read_lines(TextFile& file, Saved& saved) {
  JsonParser parser;
  while (const std::optional<std::string_view> line = file.next_line()) {
    try {
      const JsonValue json = parser.parse(*line);
      const std::optional<Request> request = read_request(json);
      if (!request) throw InputError("this release has no such operation");
      if (request->op() != Op("hello")) saved.requests.push_back(*request);
      if (const std::optional<JsonValue> label = json.find("finding")) read_label(*label, saved);
    } catch (const InputError& error) {
      file.fail(error.what());
    }
  }
}
#endif

Saved read_saved(TextFile& file) {
  Saved saved;
  // 1.1.0 put the rule only in the file's name.
  for (const Rule rule : Rule::all()) {
    if (glob_matches(fmt::format("*finding-{}-*", rule.id()), file.name())) saved.rule = rule;
  }
  read_lines(file, saved);
  if (saved.requests.size() <= saved.earlier) file.fail("its requests are missing");
  return saved;
}

// Shows whether the choices still make the trial that they made.
std::string rehearsal_of(const Property& property, ByteDraw draw) {
  std::string requests;
  for (const Exchange& each : run_trial(property, draw, nullptr, Level::exact).exchanges)
    requests += request_json(each.request);
  return file_digest(requests);
}

JudgedCase saved_trial(const Saved& saved, const Differential& differential, Level level) {
  ByteDraw draw(saved.choices);
  draw.layout = &differential.scope().layout();
  for (const Property& property : all_properties()) {
    if (property.promise && property.id() == saved.property &&
        property.can_run(differential.subject(), level) &&
        rehearsal_of(property, draw) == saved.rehearsal)
      return run_trial(property, draw, &differential.subject(), level);
  }
  throw InputError(fmt::format("its trial of {} cannot be made with these operations and layout",
                               in_quotes(saved.property)));
}

JudgedCase saved_case(const Request& request, const Differential& differential) {
  if (!differential.subject().offers(request.op()))
    throw InputError(fmt::format("`{}` is not offered, or not in this role", request.op().name()));
  if (!differential.scope().layout().admits(request))
    throw InputError("it is not for " + differential.scope().layout().label());
  return judge_case({},
                    differential.subject().exchange(with_budget(request, differential.budget())));
}

// Neither a lower level nor the known failures excuse its own rule.
std::optional<FuzzFinding> fault_in(const Saved& saved, const Differential& differential) {
  Level level = differential.scope().level();
  RuleSet known = differential.known();
  if (saved.rule) {
    level = std::clamp(saved.rule->level(), level, Level::exact);
    known.reset(saved.rule->index());
  }
  bool is_tested = false;
  bool may_hide = !saved.property.empty();
  const auto fault_of = [&](const JudgedCase& trial, bool is_its_own) {
    is_tested |= is_its_own && saved.rule && trial.judgement.covered()[saved.rule->index()];
    may_hide |= is_its_own && trial.judgement.fails_at(Level::exact);
    const Finding* fault = first_fault(trial, level, known);
    return fault == nullptr ? std::nullopt : std::optional(finding_of(fault->rule, trial));
  };
  for (std::size_t i = 0; i < saved.requests.size(); ++i) {
    if (i == saved.earlier && !saved.property.empty()) {
      if (auto found = fault_of(saved_trial(saved, differential, level), true)) return found;
    }
    if (auto found = fault_of(saved_case(saved.requests[i], differential), i >= saved.earlier))
      return found;
  }
  if (is_tested || !may_hide) return std::nullopt;
  throw InputError("its rule was not put to the test, and the answers are not all right");
}

void add_if_saved(std::filesystem::path path, std::set<std::string>& files) {
  if (path.extension() == ".input" && !exists(path.replace_extension(".jsonl"))) {
    fmt::print(stderr, "posewire: warning: without {}, its .input may pass with the bug unasked\n",
               printable(path.string()));
  } else if (path.extension() == ".jsonl") {
    files.insert(path.string());
  }
}

}  // namespace

std::string label_of_trial(const Property& property, const ByteDraw& draw) {
  return fmt::format(R"(,"property":"{}","choices":"{}","rehearsal":"{}")", property.id(),
                     to_hex(draw.rest()), rehearsal_of(property, draw));
}

// The label is in a `hello`, so that any adapter can read the file.
std::string saved_form(const FuzzFinding& finding, std::span<const std::string> earlier) {
  std::string text = fmt::format(
      R"({{"id":0,"op":"hello","protocol":{},"finding":{{"rule":"{}","earlier":{}{}}}}})",
      kProtocolVersion, finding.rule == kCrash ? "PRO-1" : finding.rule, earlier.size(),
      finding.trial);
  for (const std::string& line : earlier) text += '\n' + line;
  return text + '\n' + finding.requests;
}

std::optional<FuzzFinding> run_saved(const Differential& differential, TextFile file) {
  std::string place;  // the reader's errors have their own
  try {
    const Saved saved = read_saved(file);
    place = file.name() + ": ";
    std::optional<FuzzFinding> finding = fault_in(saved, differential);
    const bool is_its_own = finding && saved.rule && finding->rule == saved.rule->id();
    if (is_its_own) finding->explanation += note_of_earlier(saved.earlier);
    return finding;
  } catch (const InputError& error) {
    return FuzzFinding{{}, place + error.what()};
  }
}

void run_saved_findings(const Differential& differential, const Afresh& afresh,
                        const Arguments& arguments) {
  constexpr unsigned kSecondsForAFinding = 60;
  if (sorts_inputs(arguments)) return;
  std::set<std::string> files;
  bool has_others = false;
  for (const std::string& path : paths_in(arguments)) {
    add_if_saved(path, files);
    has_others |= !files.contains(path);
    std::error_code error;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path, error))
      add_if_saved(entry, files);
  }
  int status = 0;
  for (const std::string& file : files) {
    const TextFile readable(file);  // or it throws here, and not in a copy
    const std::optional<FuzzFinding> finding =
        afresh(kSecondsForAFinding, [&] { return run_saved(differential, TextFile(file)); });
    if (!finding) {
      fmt::print(stderr, "posewire: {} passes\n", printable(file));
    } else if (finding->rule.empty()) {
      fmt::print(stderr, "posewire: cannot run a finding: {}\n", finding->explanation);
      if (status == 0) status = 2;
    } else {
      fmt::print(stderr, "{}  saved:    {}\n\n", explained(*finding), printable(file));
      status = status_of_a_finding(arguments);
    }
  }
  if (status != 0) std::_Exit(status);
  if (!files.empty() && !has_others) std::exit(0);
}

}  // namespace posewire::suite
