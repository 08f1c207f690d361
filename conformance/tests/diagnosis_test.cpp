#include <fmt/format.h>

#include <cmath>

#include "helpers.hpp"
#include "judges/judge.hpp"
#include "mutants/variant_codec.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"
#include "report/reports.hpp"
#include "results/verdict.hpp"

namespace posewire::suite {

struct Plant {
  std::string name;
  std::string old_text;
  std::string new_text;
  std::string rule;
  std::string mistake;  // empty if no hypothesis describes it
};

class SlowPlantedInPython : public ::testing::TestWithParam<Plant> {};

namespace {

const std::vector<Plant> kPlants = {
    {"NoMidpoint", "middle = (1 << dropped) >> 1", "middle = 0", "NAR-3", "no-midpoint"},
    {"Truncates", "fraction * 1023 + 0.5", "fraction * 1023", "ROT-4", "truncates"},
    {"TiesGoUp", "abs(components[index]) > abs", "abs(components[index]) >= abs", "ROT-6",
     "ties-to-last"},
    {"NoNegation", "components.pop(selector) < 0", "components.pop(selector) < -2", "ROT-3",
     "no-negate"},
    {"DividesByLength", "_f32(component * scale)",
     "_f32(component / _f32(math.sqrt(squared_length)))", "ROT-9", "divides-by-length"},
    {"HashesUtf8", "_fnv1a(unit for unit, in units)", "_fnv1a(name.encode())", "IDN-4",
     "utf8-bytes"},
    {"LowerCaseSuffix", "{width:X}", "{width:x}", "IDN-2", "suffix-lower-case"},
    {"CountUnclamped", "min(record[0], SLOTS)", "record[0]", "REC-5", "count-unclamped"},
    {"InvertedFlags", "writer.write(new != old, 1)", "writer.write(new == old, 1)", "DEL-1",
     "flags-inverted"},
    {"BigEndianManifest", "f\"<{len(type_ids)}I\"", "f\">{len(type_ids)}I\"", "IDN-8",
     "manifest-big-endian"},
    {"WrongPrime", "16777619", "16777691", "IDN-3", ""},
    {"CountLoweredTo23", "min(record[0], SLOTS)", "min(record[0], 23)", "REC-5", ""},
};

// Mirror's layout with its own constant, no normalising, and other edge cases.
class MirrorLike : public ReferenceCodec {
 public:
  bool offers(Op op) const override { return op == Op("pack"); }
  Reply carry_out(const Request& request) override {
    op::Pack::Result reply;
    for (const QuaternionBits& bits : request.as<op::Pack>()->quaternions) {
      const Quaternion q = to_floats(bits);
      const auto largest = std::max_element(
          q.begin(), q.end(), [](float a, float b) { return std::abs(a) < std::abs(b); });
      Word word = static_cast<Word>(largest - q.begin());
      for (const float& component : q) {
        const float share = ((*largest < 0 ? -component : component) + 0.707107F) / 1.414214F;
        if (&component != &*largest)
          word = word << 10 | (share > 0 ? static_cast<Word>(std::min(share, 1.0F) * 1023) : 0);
      }
      reply.packed.push_back(word);
    }
    return reply;
  }
};

}  // namespace

TEST_P(SlowPlantedInPython, FailsOnItsRuleWithItsCauseOrNone) {
  const Plant& plant = GetParam();
  const Scratch scratch;
  std::filesystem::copy(source_path("conformance/kits/python"), scratch.path());
  scratch.write("example_codec.py", replaced(read_file(scratch.path("example_codec.py")),
                                             plant.old_text, plant.new_text));
  const Ran ran = run_posewire({"check", "--cases", "20", "--json", scratch.path("report"), "--",
                                POSEWIRE_PYTHON, scratch.path("example_adapter.py")});
  ASSERT_EQ(ran.status, 1) << ran.errors;

  const Results results = read_json_report(TextFile(scratch.path("report")));
  EXPECT_THAT(failed_rules(results), Contains(plant.rule));
  if (plant.mistake.empty()) {
    EXPECT_THAT(ran.out, Not(HasSubstr("likely")));
    return;
  }
  EXPECT_EQ(failure_groups(results)[0].lead->rule.id(), plant.rule) << ran.out;
  ASSERT_EQ(results.causes.size(), 1U) << ran.out;
  EXPECT_THAT(results.causes[0].mistakes, ElementsAre(plant.mistake));
}

INSTANTIATE_TEST_SUITE_P(, SlowPlantedInPython, ::testing::ValuesIn(kPlants),
                         [](const auto& each) { return each.param.name; });

TEST(SlowDiagnosis, AWrongBitOrderIsOneFailure) {
  const Results results = check_mutant("msb-first");
  EXPECT_GT(results.failures.size(), 10U);
  ASSERT_EQ(failure_groups(results).size(), 1U);
  EXPECT_EQ(failure_groups(results)[0].lead->rule.id(), "BIT-1");
}

TEST(SlowDiagnosis, TheFailureInTheReadmeIsRealOutput) {
  const std::string readme = read_file(source_path("README.md"));
  const std::size_t start = readme.find("FAIL NAR-3");
  EXPECT_THAT(terminal_report(check_mutant("no-midpoint"), false),
              HasSubstr(readme.substr(start, readme.find(" -- ./my-adapter", start) - start)));
}

TEST(Diagnosis, OneAnswerIsTooLittleToGoOn) {
  const auto causes_from = [](Word answers) {
    VariantCodec codec(Variant{{"fnv-1"}});
    Scorer scorer({});
    for (Word i = 0; i < answers; ++i) {
      const Request request = op::TypeId{fmt::format("Type{}", i)};
      scorer.add(judge_case("case", {request, codec.answer(request), reference_answer(request)}));
    }
    return scorer.finish().causes;
  };
  EXPECT_THAT(causes_from(1), IsEmpty());
  EXPECT_EQ(causes_from(5).size(), 1U);
}

TEST(SlowDiagnosis, ARuleThatFailsByChanceDoesNotLead) {
  const Results results = check_mutant("sorts-signed", scoped(Level::exact, {"receiver"}));
  EXPECT_THAT(failed_rules(results), Contains("BIT-3"));
  EXPECT_EQ(failure_groups(results)[0].lead->rule.id(), "RCV-1");
}

TEST(Diagnosis, AReceiversFailureKeepsOnlyTheSnapshotsThatItNeeds) {
  const Results results = check_mutant("same-tick-applied", scoped(Level::exact, {"RCV-2"}));
  EXPECT_THAT(results.failures.at(0).example.requests.back(),
              ContainsRegex(R"("snapshots":\["[0-9a-f]+","[0-9a-f]+"])"));
}

TEST(Diagnosis, AReceiversFaultDoesNotBlameTheVarints) {
  const auto refuses_late_ticks = tampered([](const Request& request, Reply reply) {
    if (request.op() != Op("receive")) return reply;
    op::Receive::Result result = reply.of<op::Receive>();
    const std::vector<Bytes>& snapshots = request.as<op::Receive>()->snapshots;
    for (std::size_t i = 0; i < result.steps.size(); ++i) {
      if (snapshots[i].size() < 4 || snapshots[i][3] < 0x80) continue;
      result.steps.resize(i);
      result.steps.push_back({StepOutcome::refused});
    }
    return Reply(result);
  });
  const Results results = check_codec(refuses_late_ticks, scoped(Level::exact, {"receiver"}));
  EXPECT_THAT(results.failures.at(0).pattern, HasSubstr("tick"));
  for (const FailureGroup& group : failure_groups(results))
    EXPECT_THAT(std::string(group.lead->rule.id()), ::testing::StartsWith("RCV-"))
        << terminal_report(results, false);
}

TEST(Diagnosis, AReplyThatNeverCameSuggestsNoMistake) {
  const auto dies_once = tampered([](const Request& request, const Reply& reply) {
    return request.op() == Op("type_id") && request.as<op::TypeId>()->name.empty()
               ? Reply(Status::broken, "it exited")
               : reply;
  });
  const Results results = check_codec(dies_once, scoped(Level::exact, {"identity"}));
  EXPECT_THAT(failed_rules(results), ElementsAre("PRO-1"));
  EXPECT_THAT(results.causes, IsEmpty());
}

TEST(Diagnosis, TwoMistakesGetTwoCauses) {
  const Results results = check_codec(
      [] {
        return std::make_unique<VariantCodec>(Variant{{"no-midpoint"}, {"fnv-1"}});
      },
      scoped(Level::exact, {"narrowing", "identity"}));
  ASSERT_EQ(results.causes.size(), 2U);
  EXPECT_THAT(results.causes[1].mistakes, ElementsAre("fnv-1"));
  EXPECT_THAT(results.causes[0].mistakes, ElementsAre("no-midpoint"));
}

TEST(SlowDiagnosis, TheDialectsGiveTheirPublishedWords) {
  const std::map<std::string_view, std::pair<Word, Word>> published = {
      {"mirror", {0xDFF7FDFF, 0xEA02FB91}},     {"unity-netcode", {0xC0000000, 0xCA1D0591}},
      {"fishnet", {0xC0000000, 0xCA1AFD91}},    {"mirage", {0x00000000, 0x0A1AFD91}},
      {"playcanvas", {0x20080200, 0x2A02FB91}}, {"godot-addon", {0xE0080200, 0xF912FAA0}}};
  for (const Dialect& dialect : dialects()) {
    const VariantCodec codec(dialect.variant);
    EXPECT_EQ(std::pair(codec.pack_one(kIdentity), codec.pack_one({2, -4, 5, 6})),
              published.at(dialect.name))
        << dialect.name;
    const Results results =
        check_mutant("dialect-" + std::string(dialect.name), scoped(Level::wire, {"rotation"}));
    EXPECT_THAT(terminal_report(results, false),
                HasSubstr(fmt::format("dialect of {}:", dialect.used_by)));
  }
}

TEST(Diagnosis, ADialectThatOnlyNearlyFitsIsNoCause) {
  const std::string report =
      terminal_report(check_codec([] { return std::make_unique<MirrorLike>(); }), false);
  EXPECT_THAT(report, ::testing::AllOf(HasSubstr("FAIL ROT-"), Not(HasSubstr("likely cause"))));
}

TEST(SlowDiagnosis, SaysWhenAFailureDependsOnEarlierRequests) {
  const std::string report =
      terminal_report(check_mutant("caches-table", scoped(Level::exact, {"record"})), false);
  EXPECT_THAT(report, HasSubstr("this depends on earlier requests"));
  EXPECT_THAT(terminal_report(check_mutant("count-last", scoped(Level::exact, {"record"})), false),
              Not(HasSubstr("depends on earlier")));
}

}  // namespace posewire::suite
