#include <set>

#include "golden/coverage.hpp"
#include "golden/sweep_digests.hpp"
#include "helpers.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "protocol/to_json.hpp"
#include "vectors/files.hpp"
#include "vectors/tolerance.hpp"

namespace posewire::suite {

TEST(Vectors, TheCommittedFilesAreTheGeneratorsByteForByte) {
  std::size_t bytes = 0;
  for (const auto& files : {vector_files(), committed_sweep_files()}) {
    for (const VectorFile& file : files) {
      EXPECT_TRUE(read_file(source_path("vectors/" + file.name)) == file.content)
          << file.name << ": run `./dev run vectors generate`";
      bytes += file.content.size();
    }
  }
  EXPECT_LE(bytes, 10'000'000U);
  EXPECT_EQ(run_posewire({"vectors", "verify", source_path("vectors")}).status, 0);
}

TEST(Vectors, EachHasItsOwnIdPassesAndReachesItsRules) {
  std::set<std::string> ids;
  for (const VectorCase& each : golden_vectors().cases()) {
    EXPECT_TRUE(ids.insert(each.id).second) << each.id;
    const Judgement judgement = judge(each.request, each.reply);
    EXPECT_TRUE(judgement.findings().empty()) << each.id;
    for (const Rule rule : each.rules)
      EXPECT_TRUE(judgement.covered().test(rule.index())) << each.id << " misses " << rule.id();
    const Part part = part_of(each.request);
    if (part != Part::rotation && part != Part::narrowing) continue;
    EXPECT_THAT(request_json(each.request), Not(HasSubstr("[]"))) << each.id;
  }
}

TEST(Vectors, TheirTolerancesAreTheJudges) {
  const auto passes_at_wire = [](const VectorCase& each, const Reply& reply) {
    const Judgement judgement = judge({each.request, reply, each.reply});
    return std::ranges::all_of(judgement.findings(), [](const Finding& finding) {
      return finding.rule.level() == Level::exact;
    });
  };
  int alternatives = 0;
  const auto expect_bound = [&](const VectorCase& each, double bound, auto with_value, Word bits) {
    if (bound == 0) return;
    const auto moved_by = [&](double share) {
      return std::bit_cast<Word>(static_cast<float>(std::bit_cast<float>(bits) + share * bound));
    };
    EXPECT_TRUE(passes_at_wire(each, with_value(moved_by(0.8)))) << each.id;
    EXPECT_FALSE(passes_at_wire(each, with_value(moved_by(1.2)))) << each.id;
  };
  for (const VectorCase& each : golden_vectors().cases()) {
    const Tolerance tolerance = tolerance_of(each);
    for (const Bytes& bytes : tolerance.other_bytes.value_or(std::vector<Bytes>())) {
      const Word bits = each.reply.of<op::TransformEncode>().bits;
      EXPECT_TRUE(passes_at_wire(each, op::TransformEncode::Result{bytes, bits})) << each.id;
      ++alternatives;
    }
    for (std::size_t i = 0; each.request.as<op::Capture>() != nullptr && i < kSlots; ++i) {
      for (const Word word : tolerance.other_words[i].value_or(std::vector<Word>())) {
        op::Capture::Result other = each.reply.of<op::Capture>();
        other.pose.packed[i] = word;
        EXPECT_TRUE(passes_at_wire(each, other)) << each.id;
        ++alternatives;
      }
    }
    if (each.request.as<op::Unpack>() != nullptr) {
      op::Unpack::Result other = each.reply.of<op::Unpack>();
      const auto with_x = [&](Word x) { return other.quaternions[0][0] = x, Reply(other); };
      expect_bound(each, tolerance.quaternions[0], with_x, other.quaternions[0][0]);
    } else if (!tolerance.position.empty()) {
      op::TransformDecode::Result other = each.reply.of<op::TransformDecode>();
      const auto with_y = [&](Word y) { return other.transform.position[1] = {y}, Reply(other); };
      expect_bound(each, tolerance.position[1], with_y, other.transform.position[1].bits);
    }
  }
  EXPECT_GT(alternatives, 100);
}

TEST(Vectors, AFolderGivesItsCasesInTheBuiltInOrderAndMayLackTheNewChapters) {
  const Scratch scratch;
  for (const auto& [name, content] : vector_files()) scratch.write(name, content);
  EXPECT_TRUE(std::ranges::equal(read_vector_cases(scratch.path()), golden_vectors().cases(), {},
                                 &VectorCase::id, &VectorCase::id));
  for (const char* later : {"lanes.json", "transform.json", "mixed.json"})
    std::filesystem::remove(scratch.path(later));
  EXPECT_GE(read_vector_cases(scratch.path()).size(), 8620U);
}

TEST(Vectors, CoverageHasNoEmptyCellAndItsPageIsCurrent) {
  std::deque<VectorCase> cases = read_vector_cases(source_path("vectors"));
  const Coverage coverage = coverage_of(cases);
  EXPECT_THAT(coverage.empty_cells, IsEmpty());
  EXPECT_EQ(read_file(source_path("vectors/COVERAGE.md")), coverage.markdown);

  std::erase_if(cases, [](const VectorCase& each) {
    return each.id == "delta/rising/w7/decode" || each.rules[0] == Rule("RCV-8");
  });
  EXPECT_THAT(coverage_of(cases).empty_cells, ElementsAre("shape rising, column 4", "rule RCV-8"));
}

TEST(Vectors, VerifyNamesWhatIsEditedStaleOrMissing) {
  const Scratch scratch;
  ASSERT_EQ(run_posewire({"vectors", "generate", scratch.path()}).status, 0);
  scratch.write("table.json",
                replaced(read_file(scratch.path("table.json")), "804015629", "804015628"));
  scratch.write("identity.json", replaced(read_file(scratch.path("identity.json")),
                                          "identity/name/a", "identity/name/z"));
  scratch.write("delta.json", "{\"cases\": [");
  std::filesystem::remove(scratch.path("bits.json"));
  const Ran ran = run_posewire({"vectors", "verify", scratch.path()});
  EXPECT_EQ(ran.status, 1);
  for (const char* line : {"bits.json: is missing", "table.json: case table/full/empty is edited",
                           "delta.json: is damaged", "case identity/name/a is missing",
                           "case identity/name/z is not one of ours"}) {
    EXPECT_THAT(ran.out, HasSubstr(line));
  }
  scratch.write("manifest.xxh",
                manifest_of("", {{"table.json", read_file(scratch.path("table.json"))}}).content);
  EXPECT_THAT(run_posewire({"vectors", "verify", scratch.path()}).out,
              HasSubstr("case table/full/empty is stale"));
}

TEST(Vectors, VerifyPrintsTheCommandThatMendsWhatItFound) {
  const Scratch scratch;
  const std::string cure = "posewire vectors generate " + scratch.path();
  EXPECT_THAT(run_posewire({"vectors", "verify", scratch.path()}).out, HasSubstr(cure + '\n'));
  scratch.write("sweeps.json", R"({"format":1,"chapter":"sweeps","cases":[]})");
  scratch.write(
      "vectors.schema.json",
      replaced(read_file(source_path("vectors/vectors.schema.json")), "\"role\"", "\"old\""));
  scratch.write("package.json", "{}");
  EXPECT_THAT(run_posewire({"vectors", "verify", scratch.path()}).out,
              ContainsRegex("sweeps.json: case .*vectors.schema.json: is not this release's"));
  EXPECT_EQ(run_posewire({"vectors", "generate", scratch.path()}).status, 0);
  EXPECT_EQ(run_posewire({"vectors", "verify", scratch.path()}).status, 0);

  scratch.write("table copy.json", read_file(scratch.path("table.json")));
  const Ran stray = run_posewire({"vectors", "verify", scratch.path()});
  EXPECT_EQ(stray.status, 1);
  EXPECT_THAT(stray.out, testing::StartsWith("table copy.json: is not one of ours"));
}

TEST(Vectors, GenerateWritesAllFilesOrNone) {
  const Scratch scratch;
  scratch.write("bits.json", "old");
  std::filesystem::create_directory(scratch.path("snapshot.json"));
  EXPECT_EQ(run_posewire({"vectors", "generate", scratch.path()}).status, 2);
  EXPECT_EQ(read_file(scratch.path("bits.json")), "old");
  EXPECT_THAT(scratch.names(), ElementsAre("bits.json", "snapshot.json"));
}

TEST(Vectors, SweepBlocksCoverEveryInputAndASampleIsRecomputed) {
  std::uint64_t inputs = 0;
  std::deque<VectorCase> cases;
  for (const op::Sweep& block : sweep_blocks()) {
    ASSERT_TRUE(committed_digest(block)) << sweep_id(block);
    inputs += block.count;
    const Reply digest = expected_answer(block);
    cases.push_back(
        {sweep_id(block), {rule_of(block)}, "every input of a block", {}, block, digest});
    if (block.count < kMaxSweepCount) {
      EXPECT_EQ(reference_answer(block).of<op::Sweep>().xxh3.value, committed_digest(block));
    }
  }
  EXPECT_EQ(inputs, 47'858'204'672U);
  std::vector<const VectorCase*> listed;
  listed.reserve(cases.size());
  for (const VectorCase& each : cases) listed.push_back(&each);
  EXPECT_TRUE(file_of_cases("sweeps", listed).content == committed_sweep_files()[0].content);
}

}  // namespace posewire::suite
