#include "cli/earlier_output.hpp"

#include <algorithm>
#include <fstream>

#include "live/datagrams.hpp"
#include "results/known_failures.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// How each starts, without white space. `*` stands for anything.
constexpr auto kOutputStarts = std::to_array<std::pair<OutputKind, std::string_view>>({
    {OutputKind::report, R"({"format":1,"kind":"*"verdict":"*"summary":"*)"},
    {OutputKind::report, R"({"format":1,"clip":*"frames":*"rate":*)"},
    {OutputKind::report, R"({"format":1,"verdict":"*","error":"*)"},
    {OutputKind::report, R"({"format":1,"table":*"mean_bits":*)"},
    {OutputKind::report, R"({"format":1,"rate":*,"tables":*"widths":*"lanes":*)"},
    {OutputKind::report, R"({"capture":"*","failed":*)"},
    {OutputKind::report, R"({"connection":*,"packet":*"outcome":*)"},
    {OutputKind::report, R"({"totals":{"snapshots":*)"},
    {OutputKind::report, R"(<?xml*<testsuitesname="posewire"*)"},
    {OutputKind::report, "<!doctypehtml>*<title>posewire*</title><style>:root{*--pass-back:*"},
    {OutputKind::report, "<!--posewire-->*"},
    {OutputKind::recording, R"({"request":{*"op":*)"},
    {OutputKind::known_failures, "#knownfailuresforposewire*"},
    {OutputKind::clip, R"({"made_by":"posewire*)"},
    {OutputKind::vectors, R"({"format":1,"chapter":"*","cases":*)"},
    {OutputKind::vectors, R"({"$schema":*"title":"posewirevectors*)"},
    {OutputKind::vectors, "????????????????bits.json*"},
    {OutputKind::vectors, "????????????????sweeps.json"},
});

// A list may have been written by hand. Its comments are kept, so those alone are safe too.
bool reads_as_known_failures(TextFile file) {
  constexpr std::array<std::string_view, 8> kOtherGroups = {
      "bits", "snapshot", "property", "edge", "sweep", "exhaustive", "client", "server"};
  while (const std::optional<std::string_view> line = file.next_line()) {
    const std::string entry = lower(entry_on(*line));
    if (entry.empty()) continue;
    const std::string_view last = std::string_view(entry).substr(entry.find_last_of(" \t") + 1);
    const auto is_its_group = [&](std::string_view group) {
      return glob_matches(std::string(group) + "/*", entry);
    };
    return entry.starts_with("*/") || glob_matches("*.jsonl:*", entry) ||
           std::ranges::any_of(kOtherGroups, is_its_group) ||
           std::ranges::any_of(names_of(Part()), is_its_group) ||
           std::ranges::any_of(Rule::all(), [&](Rule rule) {
             return last.size() > 3 && glob_matches(last, rule.id());
           });
  }
  return true;
}

}  // namespace

bool is_earlier_output(const std::filesystem::path& file, OutputKind kind) {
  if (kind == OutputKind::named_as_input) return true;
  std::ifstream stream(file, std::ios::binary);
  std::string head(8192, '\0');
  stream.read(head.data(), std::ssize(head));
  head.resize(stream.gcount());
  if (!stream.is_open() || head.empty()) return stream.is_open();
  if (kind == OutputKind::capture) {
    const Bytes ours = pcap_head();
    return head.starts_with(std::string(ours.begin(), ours.end()));
  }
  // So that a byte order mark, UTF-16, line ends and indentation make no difference.
  std::erase_if(head, [](unsigned char c) { return c <= ' ' || c >= 0x7F; });
  // It is what `report` reads, and what it loses if the name of its output is forgotten.
  const bool is_a_shard =
      glob_matches(R"(*"shards":*)", head) && !glob_matches(R"(*"shards":1,*)", head);
  if (kind == OutputKind::merged_report) kind = is_a_shard ? kind : OutputKind::report;
  for (const auto& [its_kind, start] : kOutputStarts) {
    if (its_kind == kind && glob_matches(start, head)) return true;
  }
  return kind == OutputKind::known_failures && !head.empty() &&
         reads_as_known_failures(TextFile(file.string()));
}

}  // namespace posewire::suite
