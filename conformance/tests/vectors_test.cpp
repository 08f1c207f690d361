#include <set>

#include "helpers.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "protocol/to_json.hpp"
#include "vectors/coverage.hpp"
#include "vectors/files.hpp"
#include "vectors/sweep_digests.hpp"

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
  scratch.write("sweeps.json", "{}");
  EXPECT_THAT(run_posewire({"vectors", "verify", scratch.path()}).out,
              HasSubstr(cure + " --exhaustive\n"));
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
  for (const op::Sweep& block : sweep_blocks()) {
    ASSERT_TRUE(committed_digest(block)) << sweep_id(block);
    inputs += block.count;
    if (block.count < kMaxSweepCount) {
      EXPECT_EQ(reference_answer(block).of<op::Sweep>().xxh3.value, committed_digest(block));
    }
  }
  EXPECT_EQ(inputs, 43'563'237'376U);
}

}  // namespace posewire::suite
