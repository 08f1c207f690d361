#include "helpers.hpp"
#include "inspect/pasted_hex.hpp"
#include "protocol/table_text.hpp"
#include "support/json_reader.hpp"

namespace posewire::suite {
namespace {

const std::string kExampleRecord = "02ab4b3e2202" + std::string(76, '0');  // from spec/record.md

}  // namespace

TEST(TableText, TakesEverySpelling) {
  const Table tiered = parse_table("10x4,8x4,6x16");
  EXPECT_EQ(record_bits(tiered), 560);
  for (const char* text :
       {"AAAA88886666666666666666", "[aaaa88886666666666666666]", " 10 X 4, 8,8 8 8, 6x16, ",
        "Vixen.Net.Animation.NetworkBones[AAAA88886666666666666666]"}) {
    EXPECT_EQ(parse_table(text), tiered) << text;
  }
  for (const char* text : {"Full", "10", "[10, 10]", "[]", "uniform:10", "Uniform(10)",
                           "Vixen.Net.Animation.NetworkBones"}) {
    EXPECT_EQ(parse_table(text), Table::Full()) << text;
  }
}

TEST(TableText, ABadOneNamesTheSlotAndTheRange) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"10x4,3", "slot 4: width 3 is outside 4..10"},
      {"uniform:11", "width 11 is outside 4..10"},
      {"AAAA88886666666666666663", "slot 23: \"3\" is outside 4..10"},
      {"AAAA8888", "has 24 characters, and this has 8"},
      {"6x25", "past slot 23"},
      {"6x9999999999999", "past slot 23"},
      {"10,,8", "slot 1 has no width"},
      {"", "a table is full"},
      {"fulll", "slot 0"},
      {"4294967300", "24 characters"},
      {"6x0", "slot 0"}};
  for (const auto& each : cases)
    EXPECT_THAT(error_of([&] { parse_table(each.first); }), HasSubstr(each.second));
}

TEST(PastedHex, TakesWhatPeoplePaste) {
  for (const char* text : {"0aFF10", "0A-ff-10", "0x0a, 0XFF, 0x10,", "{0xa,0xff,0x10}",
                           "0x0aff10\r\n", "\\x0a\\xff\\x10", "0a:ff:10", "0a\u00A0ff\u00A010"}) {
    EXPECT_EQ(parse_pasted_hex(text), (Bytes{0x0A, 0xFF, 0x10})) << text;
  }
  EXPECT_THAT(error_of([] { parse_pasted_hex("0a fg"); }), HasSubstr("character 5"));
  EXPECT_THAT(error_of([] { parse_pasted_hex("0a f"); }), HasSubstr("not a whole number of bytes"));
}

TEST(PastedHex, TakesTheDumpsOfCommonTools) {
  const Bytes bytes = parse_pasted_hex(
      "616263646566203132333435363738ff"
      "6162");
  for (const char* dump :
       {// od -Ax -v -tx1, xxd, xxd -g1 -u, hexdump -C and Wireshark
        "000000 61 62 63 64 65 66 20 31 32 33 34 35 36 37 38 ff\n000010 61 62\n000012\n",
        "00000000: 6162 6364 6566 2031 3233 3435 3637 38ff  abcdef 12345678.\n"
        "00000010: 6162                                     ab\n",
        "00000000: 61 62 63 64 65 66 20 31 32 33 34 35 36 37 38 FF  abcdef 12345678.\n"
        "00000010: 61 62                                            ab\n",
        "00000000  61 62 63 64 65 66 20 31  32 33 34 35 36 37 38 ff  |abcdef 12345678.|\n"
        "00000010  61 62                                             |ab|\n00000012\n",
        "0000   61 62 63 64 65 66 20 31 32 33 34 35 36 37 38 ff   abcdef 12345678.\r\n"
        "0010   61 62                                             ab\r\n"}) {
    EXPECT_EQ(parse_pasted_hex(dump), bytes) << dump;
  }
  EXPECT_EQ(parse_pasted_hex("00000000  00 00 00 00 00 00 00 00  00 00 00 00 00 00 00 00  "
                             "|................|\n*\n00000030\n"),
            Bytes(48));
}

TEST(TableCommand, GivesTheCostOfTheFourDefaultTables) {
  JsonParser parser;
  for (const auto& [table, bits] :
       {std::pair{"full", 776}, {"10x4,8x4,6x16", 560}, {"uniform:6", 488}, {"uniform:4", 344}}) {
    EXPECT_THAT(run_posewire({"table", table}).out, HasSubstr(std::to_string(bits) + " bits, "));
    EXPECT_EQ(parser.parse(run_posewire({"table", "--json", table}).out)["tables"]
                  .items()
                  .at(0)["bits"]
                  .int32(),
              bits);
  }
  const std::string text = run_posewire({"table", "[6,6]", "--rate", "10"}).out;
  EXPECT_THAT(text, HasSubstr("7.5 kbit/s at 10 Hz"));
  EXPECT_THAT(text, ContainsRegex("0xBE639EB7.*0x4051416D"));
  EXPECT_THAT(run_posewire({"table", "--with", "Game.Health", "full"}).out,
              HasSubstr("0xEEDEF230, with 1 other type; wire index 1"));
}

TEST(TableCommand, ComparesTwo) {
  EXPECT_THAT(run_posewire({"table", "full", "uniform:6"}).out, HasSubstr("the handshake refuses"));
  EXPECT_THAT(run_posewire({"table", "full", "10,10"}).out, HasSubstr("the same table"));
  EXPECT_THAT(run_posewire({"table", "AAAAAAAA9877666664444444", "AAAAAAAAAA99988888887777"}).out,
              HasSubstr("WARNING: COLLISION"));
  EXPECT_THAT(run_posewire({"table", "full", "7459A6959495A95A66595549", "--json"}).out,
              HasSubstr(R"("handshake":"collision")"));
}

TEST(Explain, ReadsARecordADeltaAndASnapshot) {
  const Ran record = run_posewire({"explain", "--table", "6,4x23"}, kExampleRecord);
  EXPECT_EQ(record.status, 0);
  EXPECT_THAT(record.out, ContainsRegex(" 8  slot 0 +111001 001011 101010 11 +selector 3 \\(w\\)  "
                                        "levels +42 +11 +57  \\( 0.2329, -0.4527,"));
  const Ran delta = run_posewire(
      {"explain", "--table", "6,4x23", "--baseline", kExampleRecord, "a4", "bb", "01", "00", "00"});
  EXPECT_THAT(delta.out, ContainsRegex("slot 0 flag +0 +selector 3[^\n]*as in the baseline\n +2  "
                                       "slot 1 flag +1 +changed\n +3  slot 1 "));
  const Ran snapshot =
      run_posewire({"explain", "--table", "6,4x23", "--snapshot", "650000001e0008a4bb010000"});
  EXPECT_THAT(
      snapshot.out,
      ContainsRegex(
          "entity +00000111 +7\n.*the baseline was captured at tick 100.*It takes 96 bits"));
}

TEST(Explain, ShowsWhatParsedAndWhereItStopsAndWhichTableFits) {
  const Ran ran = run_posewire({"explain", "--table", "full", std::string(86, '0')});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out,
              ContainsRegex("slot 9 .*Stops at slot 10, at bit 328: cut short: 32 bits wanted, 16 "
                            "left \\(REC-6\\).\nThe length fits the table uniform:4"));
}

TEST(CommandLine, BadUsageIsStatusTwoWithTheCause) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "no command"},
      {{"chek"}, "did you mean check?"},
      {{"check"}, "-- COMMAND"},
      {{"check", "./adapter"}, "-- ./adapter"},
      {{"check", "--level", "high", "--", "x"}, "behaviour, wire or exact"},
      {{"check", "--shard", "0/4", "--", "x"}, "I from 1 to N"},
      {{"check", "--cases", "-1", "--", "x"}, "--cases takes"},
      {{"check", "--timeout", "nan", "--", "x"}, "--timeout takes"},
      {{"check", "--only", "", "--", "x"}, "--only"},
      {{"check", "--json", "/no/such/folder/x", "--", "x"}, "cannot write"},
      {{"rules", "NAR-33"}, "did you mean NAR-3?"},
      {{"rules", "--", "x"}, "nothing after --"},
      {{"serve", "--mutant", "no-midpont"}, "did you mean no-midpoint?"},
      {{"init", "cobol", "x"}, "choose c, csharp, python"}};
  for (const auto& [arguments, message] : cases) {
    const Ran ran = run_posewire(arguments);
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_THAT(ran.errors, HasSubstr(message));
    EXPECT_EQ(ran.out, "");
  }
}

TEST(CommandLine, HelpOffersOnlyTheLevelsThatACommandTakes) {
  EXPECT_THAT(run_posewire({"check", "--help"}).out, HasSubstr("behaviour, wire or exact"));
  for (const char* command : {"replay", "measure", "trace"})
    EXPECT_THAT(run_posewire({command, "--help"}).out, Not(HasSubstr("behaviour"))) << command;
}

TEST(CommandLine, HelpVersionAndARulesReason) {
  EXPECT_THAT(run_posewire({"check", "--help"}).out, HasSubstr("Examples:\n  posewire check"));
  EXPECT_THAT(run_posewire({"--version"}).out,
              ContainsRegex("posewire [0-9.]+ \\(protocol 1, vectors 1"));
  EXPECT_THAT(run_posewire({"rules", "nar-3"}).out,
              ContainsRegex("^NAR-3 \\(wire\\).*Why:.*spec/narrowing.md#nar-3\n$"));
}

}  // namespace posewire::suite
