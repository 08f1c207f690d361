#include <fmt/format.h>

#include <cmath>

#include "adapter/server.hpp"
#include "cases/samples.hpp"
#include "helpers.hpp"
#include "judges/geometry.hpp"
#include "posewire/narrowing.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/table_text.hpp"
#include "run/exhaustive.hpp"

namespace posewire::suite {
namespace {

std::string chapter_text(const std::string& name) {
  return read_file(source_path("spec/" + name + ".md"));
}

std::string whole_spec() {
  std::string text;
  for (const std::string_view name : kChapters) text += chapter_text(std::string(name));
  return text + chapter_text("transport") + chapter_text("adapter-protocol");
}

// A row of the error table, to three figures.
template <class ValueAt>
std::string row_by_width(const std::string& label, ValueAt value_at) {
  std::string row = "| " + label + " |";
  for (int width = Table::MinBits; width <= Table::MaxBits; ++width)
    row += fmt::format(" {:#.3g} |", value_at(width_of(width)));
  return row;
}

double error_at(Width width, const QuaternionBits& rotation) {
  return degrees_between(
      to_doubles(rotation),
      to_doubles(unpack(widen(narrow(pack(to_floats(rotation)), width), width))));
}

}  // namespace

TEST(Spec, HasJustTheRulesThatTheProgramLists) {
  const std::string spec = whole_spec();
  std::string listed;
  for (std::size_t at = spec.find("\n### "); at != std::string::npos;
       at = spec.find("\n### ", at + 1)) {
    const std::vector<std::string_view> lines =
        split(std::string_view(spec).substr(at + 5, 600), "\n");
    if (!glob_matches("?*-?*", lines[0].substr(0, 5))) continue;
    const std::size_t end = lines[1].find(".** ");
    listed += fmt::format("{:<7} {:<10} {}\n", lines[0], lines[1].substr(2, end - 2),
                          lines[1].substr(end + 4));
    EXPECT_LT(spec.find("*Why:*", at), spec.find("\n#", at + 1)) << lines[0] << " gives no reason";
  }
  EXPECT_EQ(run_posewire({"rules"}).out, listed);
  for (const Rule rule : Rule::all()) {
    EXPECT_THAT(read_file(source_path(rule.chapter_file())),
                HasSubstr(fmt::format("### {}\n", rule.id())));
  }
}

TEST(Spec, WorkedExamplesAreTheReferencesAnswers) {
  ReferenceCodec codec;
  for (const std::string name :
       {"table", "rotation", "narrowing", "record", "delta", "identity", "selection", "snapshot",
        "lanes", "transform", "mixed", "adapter-protocol"}) {
    const std::string text = chapter_text(name);
    const std::vector<std::string_view> lines = split(text, "\n");
    int examples = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (!lines[i].starts_with("> {")) continue;
      std::string answer;
      Server(codec).feed(std::string(lines[i].substr(2)) + '\n', answer);
      EXPECT_EQ("< " + answer, std::string(lines[i + 1]) + '\n');
      ++examples;
    }
    EXPECT_GT(examples, 0) << name;
  }
}

TEST(Spec, TheCostTableIsRight) {
  for (const std::string name : {"full", "10x4,8x4,6x16", "uniform:6", "uniform:4"}) {
    const int bits = record_bits(parse_table(name));
    EXPECT_THAT(chapter_text("record"),
                HasSubstr(fmt::format("| `{}` | {} | {:.0f} % | {:.1f} |", name, bits, bits / 7.76,
                                      bits * 0.02)));
  }
}

TEST(SlowSpec, TheErrorTableIsRight) {
  const std::string text = chapter_text("narrowing");
  EXPECT_THAT(text, HasSubstr(row_by_width("bound, degrees", error_bound_degrees)));
  EXPECT_THAT(text, HasSubstr(row_by_width("identity, degrees", [](Width width) {
                return error_at(width, to_bits(kIdentity));
              })));
  EXPECT_THAT(text, HasSubstr(row_by_width("mean, degrees", [](Width width) {
                constexpr int kRotations = 200'000;
                Random random(1);
                double sum = 0;
                for (int i = 0; i < kRotations; ++i)
                  sum += error_at(width, random_rotation(random));
                return sum / kRotations;
              })));
}

TEST(Spec, TheBoundHoldsNearAFourWayTie) {
  Random random(2);
  for (int width = Table::MinBits; width <= Table::MaxBits; ++width) {
    double worst = 0;
    for (int i = 0; i < 20'000; ++i) {
      Rotation rotation{};
      for (double& component : rotation) component = 0.5 + std::ldexp(random.signed_unit(), -width);
      worst = std::max(worst, error_at(width_of(width), to_bits(normalised(rotation))));
    }
    EXPECT_LE(worst, error_bound_degrees(width_of(width)));
    EXPECT_GT(worst, 0.5 * error_bound_degrees(width_of(width)));
  }
}

TEST(SlowSpec, TheCollisionsAreAsStated) {
  std::map<TypeId, int> tables_by_id;
  int tables = 0;
  int pairs = 0;
  for (std::size_t batch = 0; batch < kTableBatches; ++batch) {
    for (const Widths& widths : non_rising_tables(batch)) {
      ++tables;
      pairs += tables_by_id[type_id(table_of(widths))]++;
    }
  }
  const std::string text = chapter_text("identity");
  EXPECT_THAT(text, HasSubstr(fmt::format("Among the {} tables", with_commas(tables))));
  EXPECT_THAT(text, HasSubstr(fmt::format(" {} pairs share an id", pairs)));
  for (const std::string suffix :
       {"AAAAAAAA9877666664444444", "AAAAAAAAAA99988888887777", "7459A6959495A95A66595549",
        "9A6976786845555674744864", "767AA965867665A5A5967875"}) {
    EXPECT_THAT(text, HasSubstr(fmt::format("| `{}` | `{}` |", suffix,
                                            hex_word(type_id(parse_table(suffix))))));
  }
}

TEST(Spec, TwoPeersWithDifferentTablesAreRefusedAndWouldHaveShownNonsense) {
  const Widths server = {8, 6};
  const Widths client = {6, 8};
  const auto hash = [](const Widths& widths) {
    return reference_answer(op::Manifest{{{widths, {}}}}).of<op::Manifest>().hash;
  };
  EXPECT_FALSE(may_connect(hash(server), hash(client)));

  const std::array<Quaternion, 2> sent = {normalise({2, -4, 5, 6}), kIdentity};
  const auto record =
      reference_answer(op::Encode{server, {2, {pack(sent[0]), pack(sent[1])}}}).of<op::Encode>();
  const auto decoded = reference_answer(op::Decode{client, record.bytes}).of<op::Decode>();
  EXPECT_EQ(decoded.bits, record.bits);
  const auto show = [](const Quaternion& q) {
    return fmt::format("({:.3f}, {:.3f}, {:.3f}, {:.3f})", q[0], q[1], q[2], q[3]);
  };
  for (int slot = 0; slot < 2; ++slot) {
    const Quaternion shown = unpack(decoded.pose.packed[slot]);
    EXPECT_THAT(
        chapter_text("identity"),
        HasSubstr(fmt::format("| {} | {} | {} | {:.0f} |", slot, show(sent[slot]), show(shown),
                              degrees_between(to_doubles(sent[slot]), to_doubles(shown)))));
  }
}

}  // namespace posewire::suite
