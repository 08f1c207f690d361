// conformance/runner/report/report.schema.json describes this file; json_read.cpp reads it back.
#include <algorithm>
#include <span>

#include "report/reports.hpp"
#include "results/verdict.hpp"
#include "support/json_writer.hpp"
#include "support/version.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kCaseIdsShown = 20;

void put(JsonWriter& json, const Tally& tally) {
  json.begin_object()
      .member("cases", tally.cases)
      .member("failed", tally.failed)
      .member("known", tally.known)
      .end_object();
}

void put_scope(JsonWriter& json, const Results& results) {
  json.new_line()
      .key("scope")
      .begin_object()
      .member("level", name_of(results.level))
      .key("only")
      .array(results.only);
  json.member("role", name_of(results.role))
      .member("layout", results.layout)
      .member("has_poses", results.has_poses);
  json.member("budget", results.budget)
      .member("cases", results.cases_per_property)
      .member("shard", results.shard.index)
      .member("shards", results.shard.count);
  json.member("exhaustive", results.exhaustive.has_value()).end_object();
  if (const auto& tally = results.exhaustive) {
    json.new_line()
        .key("exhaustive")
        .begin_object()
        .member("swept", tally->swept)
        .member("sampled", tally->sampled);
    json.member("tables", tally->tables).end_object();
  }
}

void put_parts(JsonWriter& json, const Results& results) {
  json.new_line().key("parts").begin_object();
  for (const Part part : kParts) {
    const PartResult& result = results.parts[index_of(part)];
    json.new_line()
        .key(name_of(part))
        .begin_object()
        .member("in_scope", result.in_scope)
        .member("required", result.required);
    json.key("missing_ops")
        .array(result.missing_ops)
        .member("partly_offered", result.partly_offered)
        .member("through_receiver", result.through_receiver);
    json.member("skipped", result.skipped).key("levels").begin_object();
    for (const Level level : kLevels) put(json.key(name_of(level)), result.levels[index_of(level)]);
    json.end_object().key("rules").begin_object();
    for (const Rule rule : Rule::all()) {
      if (result.rules[rule.index()].cases > 0)
        put(json.key(rule.id()), result.rules[rule.index()]);
    }
    json.end_object().end_object();
  }
  json.end_object().new_line().key("shapes").begin_object();
  for (const auto& [shape, row] : results.shapes) {
    json.new_line().key(shape).begin_array();
    for (const Tally& tally : row) put(json, tally);
    json.end_array();
  }
  json.end_object();
}

void put(JsonWriter& json, const Example& example) {
  json.begin_object().member("case", example.case_id).member("where", example.message.where);
  json.key("lines").array(example.message.lines).key("fields").begin_array();
  for (const FieldPicture& field : example.message.picture) {
    json.begin_object().member("name", field.name).member("bits", field.bits);
    json.member("expected", field.expected).member("got", field.got).end_object();
  }
  json.end_array().key("requests").begin_array();
  for (const std::string& request : example.requests) json.raw(request);
  json.end_array();
  if (!example.reply.empty()) json.key("reply").raw(example.reply);
  json.key("story").array(example.story).member("repeats", name_of(example.repeats));
  json.member("depends_on_earlier_requests", example.repeats == Repeats::after_earlier_requests)
      .member("again", example.again)
      .end_object();
}

void put_failures(JsonWriter& json, const Results& results) {
  json.new_line().key("causes").begin_array();
  for (const Cause& cause : results.causes) {
    json.new_line().begin_object().member("text", cause.text).key("mistakes").array(cause.mistakes);
    if (cause.rule) json.member("rule", cause.rule->id());
    json.end_object();
  }
  json.end_array().new_line().key("failures").begin_array();
  for (const Failure& failure : results.failures) {
    json.new_line()
        .begin_object()
        .member("rule", failure.rule.id())
        .member("level", name_of(failure.rule.level()));
    put(json.member("sentence", failure.rule.sentence()).key("tally"),
        results.tally_of(failure.rule));
    json.key("case_ids")
        .array(std::span(failure.case_ids).first(std::min(failure.case_ids.size(), kCaseIdsShown)));
    if (failure.has_all_case_ids) json.key("all_case_ids").array(failure.case_ids);
    if (failure.cause) json.member("cause", *failure.cause);
    json.member("pattern", failure.pattern).key("neighbours").begin_array();
    for (const auto& [change, request, passes] : failure.neighbours) {
      json.begin_object().member("change", change).key("request").raw(request);
      json.member("passes", passes).end_object();
    }
    json.end_array();
    if (failure.follows_from) json.member("follows_from", failure.follows_from->id());
    put(json.key("example"), failure.example);
    json.end_object();
  }
  json.end_array().new_line().key("known_failures").begin_array();
  for (const KnownEntry& entry : results.known_entries) {
    json.new_line().begin_object().member("pattern", entry.pattern).member("place", entry.place);
    json.member("exists", entry.exists)
        .member("ran", entry.ran)
        .member("failed", entry.failed)
        .end_object();
  }
  json.end_array();
}

}  // namespace

std::string json_report(const Results& results) {
  const Verdict verdict = verdict_of(results);
  std::string text;
  JsonWriter json(text);
  json.begin_object()
      .member("format", kReportFormat)
      .member("kind", results.is_replay           ? "replay"
                      : results.live_peer.empty() ? "check"
                                                  : "live");
  if (!results.live_peer.empty()) json.member("peer", results.live_peer);
  json.new_line()
      .member("verdict", verdict.code)
      .member("summary", std::string(verdict.title) + ": " + verdict.detail);
  json.new_line()
      .member("complete", results.ran_to_the_end())
      .member("interrupted", results.interrupted);
  json.member("stopped_early", results.stopped_early).member("seconds", results.seconds);
  json.new_line()
      .key("codec")
      .begin_object()
      .member("name", results.codec_name)
      .member("version", results.codec_version);
  json.member("source", results.source).end_object();
  json.new_line()
      .member("suite_version", results.suite_version)
      .member("vectors_digest", results.vectors_digest)
      .member("seed", results.seed);
  put_scope(json, results);
  put(json.new_line().key("total"), results.total);
  json.member("unsupported", results.unsupported);
  json.member("advice", results.advice).key("notes").array(results.notes);
  json.key("not_judged").array(results.not_judged);
  if (!results.cut_short.empty()) json.member("cut_short", results.cut_short);
  if (!results.could_not_run.empty()) json.member("error", results.could_not_run);
  put_parts(json, results);
  put_failures(json, results);
  json.end_object();
  return text + '\n';
}

}  // namespace posewire::suite
