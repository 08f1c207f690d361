// A target for each parser of our own. Any input may be refused with an InputError; nothing else
// may be thrown, and nothing that is printed may hold a control character.
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <map>

#include "checks/judge.hpp"
#include "checks/layout.hpp"
#include "harness/target.hpp"
#include "inspect/explain.hpp"
#include "inspect/typed_input.hpp"
#include "motion/measure.hpp"
#include "protocol/from_json.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/server.hpp"
#include "report/reports.hpp"
#include "run/replay.hpp"
#include "subject/reply_stream.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  fmt::print(stderr, "it does not hold that {}\n", what);
  std::abort();
}

void require_plain(std::string_view text) {
  for (const std::string_view line : split(text, "\n"))
    require(printable(line) == line, "all output is plain text");
}

// Short vectors of every operation and chapter.
const std::vector<const VectorCase*>& samples() {
  static const auto kept = [] {
    std::vector<const VectorCase*> cases;
    std::map<std::pair<Op, Rule>, int> seen;
    for (const VectorCase& each : golden_vectors().cases()) {
      int& taken = seen[{each.request.op, each.rules[0]}];
      if (taken == 2 || recording_line(each.request, each.reply).size() > 3000) continue;
      ++taken;
      cases.push_back(&each);
    }
    return cases;
  }();
  return kept;
}

void table_text(std::string_view text) {
  const Table table = parse_table(text);
  require(parse_table(spelling_of(table)) == table && parse_table(type_name(table)) == table,
          "a table's spellings read back");
}

void pasted_hex(std::string_view text) {
  const Bytes bytes = parse_pasted_hex(text);
  require(parse_pasted_hex(to_hex(bytes)) == bytes, "hex reads back");
  const Table table = *Table::Uniform(Table::MinBits);
  BitReader reader(bytes);
  const bool parses = static_cast<bool>(read_snapshot(reader, {table, 0}));
  require(explain_packet({table, bytes, std::nullopt, true, 0}).parsed == parses,
          "explain accepts what the reference does");
  require_plain(explain_packet({table, bytes, bytes, false, std::nullopt}).text);
}

// The first byte picks the request that is being answered.
void replies(std::string_view text) {
  if (text.empty()) return;
  const VectorCase& asked = *samples()[static_cast<unsigned char>(text[0]) % samples().size()];
  const Request request =
      text[0] == '\xFF' ? Request{.op = Op::sweep, .sweep = {Op::pack, 0, 0, 2}} : asked.request;
  const auto read_in_pieces_of = [&](std::size_t size) {
    ReplyStream stream;
    std::optional<Reply> reply;
    for (std::size_t at = 1; !reply && at < text.size(); at += size) {
      stream.append(text.substr(at, size));
      reply = stream.next(request, 1);
    }
    return reply;
  };
  const std::optional<Reply> reply = read_in_pieces_of(text.size());
  require(reply == read_in_pieces_of(7), "a reply does not depend on how it was cut up");
  if (!reply) return;
  const Judgement judgement = judge(request, *reply);
  const bool has_one_answer = request.op != Op::send && request.op != Op::sweep;
  if (has_one_answer)
    require(judgement.findings().empty() == same_answer(asked.reply, *reply),
            "just the right answer passes");
}

void requests(std::string_view text) {
  if (text.find("sweep") != std::string_view::npos && text.size() > 70)
    return;  // it could ask for a second's work
  ReferenceCodec codec;
  std::string output;
  Server(codec).feed(std::string(text) + '\n', output);
  JsonParser parser;
  try {
    for (const std::string_view line : split(output, "\n"))
      require(parser.parse(line).is_object(), "each reply is an object");
  } catch (const InputError&) {
    require(false, "each reply is JSON");
  }
}

void recording(std::string_view text) {
  if (text.find("sweep") != std::string_view::npos) return;
  TextFile file = TextFile::from_memory("input", text);
  Scorer scorer({});
  const std::size_t lines = replay_lines(file, scorer);
  require(scorer.results().total.cases <= lines, "a line is at most one case");
}

void known_failures(std::string_view text) {
  KnownFailures known(TextFile::from_memory("input", text));
  known.note_run("record/uniform/w4/encode", RuleSet().set());
  const bool is_known = known.note_failure("record/uniform/w4/encode", "REC-3");
  Results results;
  results.known_entries = known.entries();
  require(is_known == std::any_of(known.entries().begin(), known.entries().end(),
                                  [](const KnownEntry& entry) { return entry.failed; }),
          "a known failure is some entry's");
  require_plain(terminal_report(results, false));
}

void report(std::string_view text) {
  const Results results = merge_shards({read_json_report(TextFile::from_memory("input", text))});
  require_plain(terminal_report(results, false));
  require_plain(junit_report(results));
  require(html_report(results).find("<script") == std::string::npos, "text stays text in HTML");
  const std::string json = json_report(results);
  require(json_report(read_json_report(TextFile::from_memory("again", json))) == json,
          "a report reads back");
}

void clip(std::string_view text) {
  std::unique_ptr<Clip> opened = open_clip(TextFile::from_memory("input", text));
  if (opened->rate() && text.size() % 2 == 0) {
    const double rate = *opened->rate() * 1.7;
    opened = resampled(std::move(opened), rate);
  }
  Measurement measurement{.rate = 20, .tables = {{"uniform:6", *Table::Uniform(6)}}};
  measure_clip(*opened, select_joints(opened->skeleton(), {}), reference_answer, measurement);
  require(measurement.frames > 0, "a clip has a frame");
  require(measurement.tables[0].error.mean() <= error_bound_degrees(width_of(6)),
          "the error is within its bound");
  require_plain(measurement_text(measurement));
}

std::vector<Bytes> seeds_for(std::string_view target) {
  std::vector<Bytes> seeds;
  for (const VectorCase* each : samples()) {
    std::string seed;
    if (target == "table_text") seed = each->reply.name;
    if (target == "pasted_hex")
      seed = to_hex(each->request.snapshots.empty() ? each->request.bytes
                                                    : each->request.snapshots[0]);
    if (target == "replies")
      seed = static_cast<char>(seeds.size()) + reply_json(each->request.op, each->reply, 1) + '\n';
    if (target == "requests") seed = request_json(each->request, 1);
    if (target == "recording") seed = recording_line(each->request, each->reply);
    if (target == "known_failures") seed = each->id;
    seeds.emplace_back(seed.begin(), seed.end());
  }
  return seeds;
}

void (*chosen)(std::string_view) = nullptr;

}  // namespace

// One program serves all these targets, by the name that it is started under.
// NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::map<std::string, void (*)(std::string_view)> targets = {
      {"table_text", table_text}, {"pasted_hex", pasted_hex},
      {"replies", replies},       {"requests", requests},
      {"recording", recording},   {"known_failures", known_failures},
      {"report", report},         {"clip", clip}};
  const std::vector<std::string> arguments(*argv, *argv + *argc);
  for (const auto& [name, run] : targets) {
    if (std::filesystem::path(arguments[0]).filename() != "fuzz_" + name) continue;
    chosen = run;
    if (own_flag(arguments, "write-seeds")) write_seeds_if_asked(arguments, seeds_for(name));
  }
  if (chosen == nullptr)
    exit_with_error("start this program through one of its links, such as fuzz_clip");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen({reinterpret_cast<const char*>(data), size});
  } catch (const InputError& error) {
    require_plain(error.what());
  }
  return 0;
}

}  // namespace posewire::suite
