#include <fmt/format.h>

#include "report/reports.hpp"
#include "support/json_reader.hpp"
#include "support/text_file.hpp"
#include "support/version.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxReportBytes = std::size_t{128} << 20;

Tally tally_in(const JsonValue& json) {
  return {json["cases"].natural(), json["failed"].natural(), json["known"].natural()};
}

Rule rule_named(const std::string& id, const JsonValue& place) {
  const std::optional<Rule> rule = Rule::find(id);
  if (!rule) place.reject("a rule of this release");
  return *rule;
}

void read_scope(const JsonValue& json, Results& results) {
  const JsonValue scope = json["scope"];
  const std::optional<Level> level = find_level(scope["level"].text());
  if (!level || level == Level::advisory) scope["level"].reject("behaviour, wire or exact");
  results.level = *level;
  results.only = scope["only"].texts();
  if (const auto budget = scope.find("budget"))
    results.budget = static_cast<int>(budget->integer(kLeastBudget, kMostBudget));
  if (const auto role = scope.find("role")) {
    const std::optional<Role> known = find_role(role->text());
    if (!known) role->reject("both, decoder or encoder");
    results.role = *known;
    results.layout = scope["layout"].text();
    results.has_poses = scope["has_poses"].boolean();
    results.advice = json["advice"].text();
    results.notes = json["notes"].texts();
  }
  results.cases_per_property = scope["cases"].natural();
  results.shard.count = static_cast<int>(scope["shards"].integer(1, 100'000));
  results.shard.index = static_cast<int>(scope["shard"].integer(1, results.shard.count));
  if (const auto tally = json.find("exhaustive")) {
    results.exhaustive = {(*tally)["swept"].natural(), (*tally)["sampled"].natural(),
                          (*tally)["tables"].natural()};
  }
}

void read_parts(const JsonValue& json, Results& results) {
  for (const Part part : kParts) {
    if (part > Part::sender && !json["parts"].find(name_of(part))) continue;  // not in 1.0.0
    const JsonValue from = json["parts"][name_of(part)];
    PartResult& result = results.parts[index_of(part)];
    result = {from["in_scope"].boolean(), from["required"].boolean(), from["missing_ops"].texts(),
              from["partly_offered"].boolean(), from["skipped"].natural()};
    if (const auto through = from.find("through_receiver"))
      result.through_receiver = through->boolean();
    for (const Level level : kLevels)
      result.levels[index_of(level)] = tally_in(from["levels"][name_of(level)]);
    for (const auto& [id, tally] : from["rules"].members())
      result.rules[rule_named(std::string(id), tally).index()] = tally_in(tally);
  }
  for (const auto& [shape, row] : json["shapes"].members()) {
    const std::vector<JsonValue> cells = row.items();
    if (cells.size() != kWidthColumns) row.reject("8 tallies");
    for (std::size_t i = 0; i < cells.size(); ++i)
      results.shapes[std::string(shape)][i] = tally_in(cells[i]);
  }
}

Example example_in(const JsonValue& json) {
  Example example{json["case"].text(), {json["where"].text(), json["lines"].texts()}};
  for (const JsonValue& field : json["fields"].items()) {
    example.message.picture.push_back({field["name"].text(),
                                       static_cast<int>(field["bits"].integer(1, 32)),
                                       field["expected"].word(), field["got"].word()});
  }
  for (const JsonValue& request : json["requests"].items())
    example.requests.push_back(request.compact());
  if (const auto reply = json.find("reply")) example.reply = reply->compact();
  if (json["depends_on_earlier_requests"].boolean())
    example.repeats = Repeats::after_earlier_requests;
  if (const auto repeats = json.find("repeats")) {
    for (const Repeats each : {Repeats::sometimes, Repeats::not_again}) {
      if (repeats->text() == name_of(each)) example.repeats = each;
    }
    example.story = json["story"].texts();
  }
  example.again = json["again"].text();
  return example;
}

void read_failures(const JsonValue& json, Results& results) {
  for (const JsonValue& item : json["causes"].items()) {
    Cause& cause = results.causes.emplace_back(
        Cause{item["mistakes"].texts(), item["text"].text(), std::nullopt});
    if (const auto rule = item.find("rule")) cause.rule = rule_named(rule->text(), *rule);
  }
  for (const JsonValue& item : json["failures"].items()) {
    Failure failure{rule_named(item["rule"].text(), item["rule"]), item["case_ids"].texts(),
                    example_in(item["example"])};
    if (const auto cause = item.find("cause")) {
      failure.cause = static_cast<std::size_t>(
          cause->integer(0, static_cast<std::int64_t>(results.causes.size()) - 1));
    }
    if (const auto pattern = item.find("pattern")) failure.pattern = pattern->text();
    if (const auto neighbours = item.find("neighbours")) {
      for (const JsonValue& each : neighbours->items())
        failure.neighbours.push_back(
            {each["change"].text(), each["request"].compact(), each["passes"].boolean()});
    }
    if (const auto root = item.find("follows_from"))
      failure.follows_from = rule_named(root->text(), *root);
    const Tally tally = results.tally_of(failure.rule);
    failure.has_all_case_ids = failure.case_ids.size() >= tally.failed + tally.known;
    if (const auto all = item.find("all_case_ids")) {
      failure.case_ids = all->texts();
      failure.has_all_case_ids = true;
    }
    results.failures.push_back(std::move(failure));
  }
  for (const JsonValue& item : json["known_failures"].items()) {
    results.known_entries.push_back({item["pattern"].text(), item["place"].text(),
                                     item["exists"].boolean(), item["ran"].boolean(),
                                     item["failed"].boolean()});
  }
}

Results results_in(const JsonValue& json) {
  if (json["format"].natural() != kReportFormat)
    json["format"].reject(fmt::format("{}, which this release reads", kReportFormat));
  Results results;
  results.is_replay = json["kind"].text() == "replay";
  if (const auto peer = json.find("peer")) results.live_peer = peer->text();
  if (const auto rules = json.find("not_judged")) results.not_judged = rules->texts();
  if (const auto why = json.find("cut_short")) results.cut_short = why->text();
  if (const auto error = json.find("error")) results.could_not_run = error->text();
  results.suite_version = json["suite_version"].text();
  results.vectors_digest = json["vectors_digest"].text();
  results.codec_name = json["codec"]["name"].text();
  results.codec_version = json["codec"]["version"].text();
  results.source = json["codec"]["source"].text();
  results.seed = json["seed"].natural();
  results.total = tally_in(json["total"]);
  results.unsupported = json["unsupported"].natural();
  results.interrupted = json["interrupted"].boolean();
  results.stopped_early = json["stopped_early"].boolean();
  results.seconds = json["seconds"].real();
  read_scope(json, results);
  read_parts(json, results);
  read_failures(json, results);
  return results;
}

}  // namespace

Results read_json_report(TextFile file) {
  const std::string text = file.rest(kMaxReportBytes);
  try {
    JsonParser parser;
    return results_in(parser.parse(text));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} is not a report from --json: {}", file.name(), error.what()));
  }
}

}  // namespace posewire::suite
