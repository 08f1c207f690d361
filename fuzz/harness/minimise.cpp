#include "harness/minimise.hpp"

#include <algorithm>

#include "cases/shrink.hpp"
#include "harness/journal.hpp"
#include "harness/saved_finding.hpp"
#include "support/digest.hpp"
#include "support/escape.hpp"
#include "support/output_file.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr unsigned kMostSeconds = 10;

// Splits what the last attempt asked into the finding's own requests, and those before them.
std::vector<std::string> asked_before(FuzzFinding& finding) {
  const std::string asked = journal->requests.text();
  std::vector<std::string> earlier;
  auto own = std::count(finding.requests.begin(), finding.requests.end(), '\n');
  finding.requests = finding.input = "";
  for (const std::string_view line : split(asked, "\n")) earlier.emplace_back(line);
  for (; own > 0 && !earlier.empty(); --own, earlier.pop_back())
    finding.requests.insert(0, earlier.back() + '\n');
  return earlier;
}

// Each result that it keeps has failed again from its saved form, on a fresh codec.
class Minimiser {
 public:
  // libFuzzer may count the time against its -timeout.
  Minimiser(const Differential& differential, const Afresh& afresh, const Arguments& arguments)
      : differential_(differential), afresh_(afresh) {
    const double timeout =
        parse_real(libfuzzer_flag(arguments, "timeout").value_or("")).value_or(0);
    if (timeout > 0) seconds_ = std::min(timeout / 2, seconds_);
  }

  // Gives the earlier requests that it needs, or nothing if it does not come again.
  std::optional<std::vector<std::string>> minimise(FuzzFinding& finding) const {
    if (!repeats(finding, {})) return earlier_requests(finding);
    // Only a crash needs a new process for each try.
    const Attempt shrink = [&] { return with_least_input(finding); };
    const std::optional<FuzzFinding> least =
        finding.rule == kCrash ? shrink() : afresh_(kMostSeconds + kSecondsForAnInput, shrink);
    if (least && least->rule == finding.rule &&
        (least->requests == finding.requests || repeats(*least, {})))
      finding = *least;
    return std::vector<std::string>();
  }

 private:
  bool has_time() const { return stopwatch_.elapsed().count() < seconds_; }
  static unsigned seconds_for(std::size_t requests) { return kSecondsForAnInput + requests / 20; }

  std::optional<FuzzFinding> replayed(const FuzzFinding& finding,
                                      std::span<const std::string> earlier) const {
    return afresh_(seconds_for(earlier.size()), [&] {
      return run_saved(differential_, TextFile::from_memory("", saved_form(finding, earlier)));
    });
  }
  bool repeats(const FuzzFinding& finding, std::span<const std::string> earlier) const {
    const std::optional<FuzzFinding> again = replayed(finding, earlier);
    return again && again->rule == finding.rule;
  }

  FuzzFinding with_least_input(FuzzFinding finding) const {
    notes_requests = false;
    const auto try_instead = [&](const std::string& input) {
      if (input == finding.input) return false;
      const Attempt attempt = [&] { return differential_.run(input); };
      std::optional<FuzzFinding> again =
          finding.rule == kCrash ? afresh_(kSecondsForAnInput, attempt) : attempt();
      if (!again || again->rule != finding.rule || again->requests.size() > finding.requests.size())
        return false;
      finding = std::move(*again);
      finding.input = input;
      return true;
    };
    // The first byte picks what the input means, so it stays. A run that cannot go may become
    // zeros.
    ListShrinker{.size = [&] { return finding.input.size() - 1; },
                 .drop =
                     [&](std::size_t first, std::size_t count) {
                       if (try_instead(std::string(finding.input).erase(1 + first, count)))
                         return true;
                       try_instead(std::string(finding.input).replace(1 + first, count, count, 0));
                       return false;
                     },
                 .may_go_on = [&] { return has_time(); }}
        .run();
    return finding;
  }

  // Runs ever more of the last inputs again, until their requests show it.
  std::optional<std::vector<std::string>> earlier_requests(FuzzFinding& finding) const {
    const std::vector<std::string> inputs = journal->last_inputs();
    for (std::size_t count = 1; count / 8 < inputs.size(); count *= 8) {
      const std::span last = std::span(inputs).last(std::min(count, inputs.size()));
      std::optional<FuzzFinding> again = afresh_(seconds_for(last.size()), [&] {
        std::optional<FuzzFinding> found;
        for (std::size_t i = 0; i < last.size() && !found; ++i) found = differential_.run(last[i]);
        return found;
      });
      if (!again) continue;  // its rule may differ, since its request is not shrunk
      std::vector<std::string> earlier = asked_before(*again);
      // An earlier answer may be wrong too, which its own trial did not judge.
      const std::optional<FuzzFinding> first = replayed(*again, earlier);
      if (!first || first->rule.empty()) continue;
      if (first->rule != again->rule) {
        again = first;
        earlier = asked_before(*again);
        if (!repeats(*again, earlier)) continue;
      }
      finding = *again;
      return fewest(finding, earlier);
    }
    return std::nullopt;
  }

  std::vector<std::string> fewest(const FuzzFinding& finding,
                                  std::vector<std::string> earlier) const {
    ListShrinker{.size = [&] { return earlier.size(); },
                 .drop =
                     [&](std::size_t first, std::size_t count) {
                       std::vector<std::string> fewer = earlier;
                       erase_run(fewer, first, count);
                       return repeats(finding, fewer) && (earlier = fewer, true);
                     },
                 .may_go_on = [&] { return has_time(); }}
        .run();
    return earlier;
  }

  const Differential& differential_;
  const Afresh& afresh_;
  double seconds_ = kMostSeconds;
  Stopwatch stopwatch_;
};

// This very program, since only it has the sanitisers, with our own flags.
std::string command_to_repeat(const Arguments& arguments, const std::string& file) {
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  Arguments words = {arguments[0]};
  std::copy_if(arguments.begin() + 1, dashes, std::back_inserter(words),
               [](const std::string& word) { return word.starts_with("--"); });
  words.push_back(file.starts_with('-') ? "./" + file : file);
  words.insert(words.end(), dashes, arguments.end());
  return shell_command(words);
}

}  // namespace

Afresh by_restarting(Subject& subject) {
  return [&subject](unsigned /*seconds*/, const Attempt& attempt) {
    subject.restart();
    start_noting_requests();
    std::optional<FuzzFinding> finding = attempt();
    notes_requests = false;
    subject.restart();
    return finding;
  };
}

void report_finding(FuzzFinding finding, const Differential& differential, const Afresh& afresh,
                    const Arguments& arguments) {
  if (own_flag(arguments, "as-is")) {
    // libFuzzer's -minimize_crash stops if this line changes.
    fmt::print(stderr, "{}DEDUP_TOKEN: {}\n\n", explained(finding), finding.rule);
    return;
  }
  const auto earlier = Minimiser(differential, afresh, arguments).minimise(finding);
  finding.explanation += earlier ? note_of_earlier(earlier->size())
                                 : "  it did not fail again, alone or after the last inputs: the "
                                   "codec is flaky, or remembers something from further back\n";
  fmt::print(stderr, "{}", explained(finding));
  const std::string text = earlier ? saved_form(finding, *earlier) : finding.requests;
  const std::string stem =
      fmt::format("{}finding-{}-{}", libfuzzer_flag(arguments, "artifact_prefix").value_or(""),
                  finding.rule, file_digest(text).substr(0, 8));
  // One that would pass must not be taken for a regression test.
  const std::string file = stem + (earlier ? ".jsonl" : ".unrepeated");
  try {
    write_file(file, text);
    fmt::print(stderr, "  saved:    {}\n", printable(file));
    if (!earlier) return;
    if (!finding.input.empty()) write_file(stem + ".input", finding.input);
    fmt::print(stderr, "  again:    {}\n\n", command_to_repeat(arguments, file));
  } catch (const InputError& error) {
    fmt::print(stderr, "  {}\n\n", error.what());
  }
}

}  // namespace posewire::suite
