// Reading captures and registries, and the commands. trace_sender_test.cpp has the sender's rules.
#include <fmt/format.h>

#include "helpers.hpp"
#include "made_capture.hpp"
#include "support/text.hpp"
#include "trace/reports.hpp"

namespace posewire::suite {

class Trace : public testing::Test {
 protected:
  Traced traced(const std::string& file, const std::string& registry = made::kRegistry) const {
    return trace_capture(scratch.write("capture", file), made::types_of(registry), {});
  }
  Ran command(const std::string& file, std::vector<std::string> options = {},
              const std::string& registry = made::kRegistry) const {
    options.insert(options.begin(), {"trace", scratch.write("capture", file), "--registry",
                                     scratch.write("registry", registry)});
    return run_posewire(options);
  }

  Scratch scratch;
  made::Packets packets;
  made::Connection connection{packets, made::types_of(made::kRegistry)};
  made::Game game{connection, 3, 0xFFFFFFF0};
};

TEST_F(Trace, EveryFormOfCaptureGivesTheSendersWorld) {
  game.play(30);
  using made::big;
  const std::string mac(12, '\2');
  const auto in_ip = [&](int protocol, const std::string& head) {
    return [=](const std::string& frame) {
      return mac + big(0x0800, 2) + made::ipv4(protocol, 1, 2, head + frame);
    };
  };
  const auto in_vxlan = [&](const std::string& frame) {
    return in_ip(17, "")(made::udp_datagram({0, 40000, 4789, big(0x0800000000002A00, 8) + frame}));
  };
  const std::vector<made::Form> forms = {
      {},
      {.pcapng = true},
      {1, mac + big(0x86DD, 2), true},
      {1, mac + big(0x88A8'0001'8100'0002, 8) + big(0x0800, 2)},
      {113, std::string(14, '\0') + big(0x0800, 2)},
      {276, big(0x86DD, 2) + std::string(18, '\0'), true},
      {0, made::little(2, 4)},
      {108, big(24, 4), true},
      {101, ""},
      {229, "", true},
      {.ip_payload = 96},
      {.link_type = 229, .link_header = "", .ipv6 = true, .ip_payload = 96},
      {1, mac + big(0x8864'1100'0001'0000, 8) + big(0x21, 2)},    // PPPoE
      {1, mac + big(0x8847, 2) + big(0x0001'0040'0002'0140, 8)},  // MPLS
      {.link_header = "", .tunnel = in_ip(4, "")},
      {.link_header = "", .tunnel = in_ip(47, big(0x2000'0800'0000'0007, 8))},
      {.tunnel = in_ip(47, big(0x6558, 4))},
      {.ip_payload = 96, .tunnel = in_vxlan}};
  for (const made::Form& form : forms) {
    const Traced result = traced(made::file_of(packets, form));
    ASSERT_EQ(result.connections.size(), 1U) << &form - forms.data();
    const TracedConnection& found = result.connections[0];
    EXPECT_EQ(found.counts.applied, 30U);
    EXPECT_EQ(found.counts.acknowledgements, 30U);
    EXPECT_EQ(found.state, game.world);
    EXPECT_EQ(found.server.text(), form.ipv6 ? "[fd00::1e61]:7777" : "10.0.30.97:7777");
    EXPECT_FALSE(result.failed());
  }
}

TEST_F(Trace, ReadsPcapngWhateverItsInterfacesAndNamesWhatItCannot) {
  game.play(10);
  const std::vector<made::Form> forms = {{.pcapng = true},
                                         {105, "", false, 100, true},
                                         {101, "", false, 2000, true},
                                         {101, "", false, 9000, true},
                                         {101, "", false, 60, true}};
  std::string file = made::file_head(forms[0]);
  for (int i = 1; i < 5; ++i) file += made::pcapng_interface(forms[i]);
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const int interface = std::array{0, 2, 3}[i % 3];
    file += made::file_body({packets[i]}, forms[4], 4);
    file += made::file_body({packets[i]}, forms[interface], interface);
  }
  file += made::file_body({packets[0]}, forms[1], 1);
  const Traced result = traced(file);
  EXPECT_EQ(result.connections.at(0).state, game.world);
  EXPECT_THAT(trace_text(result), HasSubstr("could not be read: 1 packet of 802.11 frames"));

  const auto in_ipsec = [](const std::string& frame) { return made::ipv4(50, 1, 2, frame); };
  EXPECT_THAT(command(made::file_of(packets, {.link_type = 101, .tunnel = in_ipsec})).errors,
              HasSubstr("26 packets of IPsec"));
  EXPECT_THAT(command(made::file_of(packets, {.snap_length = 120, .ip_payload = 96})).out,
              HasSubstr("IP fragments whose other parts are missing"));
}

TEST_F(Trace, TheVerdictSaysHowMuchWasJudged) {
  game.play(10);
  EXPECT_THAT(command(made::file_of(packets)).out,
              testing::EndsWith("OK: no binding rule is broken by 60 records in 10 snapshots.\n"));
  EXPECT_THAT(command(made::file_of({packets.begin() + 8, packets.end()})).out,
              HasSubstr("PARTLY JUDGED: no binding rule is broken by 54 records in 9 snapshots; 54 "
                        "records lacked a baseline"));
  std::erase_if(packets, [](const made::Udp& udp) { return udp.from == made::kServerPort; });
  const Ran one_sided = command(made::file_of(packets));
  EXPECT_EQ(one_sided.status, 2);
  EXPECT_THAT(
      one_sided.out,
      ContainsRegex("NOTHING JUDGED: it read 0 records in 0 snapshots.*none of the server's"));
}

TEST_F(Trace, AHashThatIsNotMadeFromTheRegistryHidesNoPoseIfItIsZeroOrTheUserSaysSo) {
  game.play(3);
  packets[4].payload.replace(14, 8, std::string(8, '\0'));
  EXPECT_EQ(traced(made::file_of(packets)).connections.at(0).state, game.world);
  EXPECT_THAT(command(made::file_of(packets)).out, HasSubstr("The content hash is 0"));
  packets[4].payload.replace(14, 8, "anything");
  EXPECT_THAT(command(made::file_of(packets), {"--json", "-"}).out, Not(HasSubstr("packed")));
  EXPECT_THAT(command(made::file_of(packets), {"--json", "-", "--any-hash"}).out,
              HasSubstr("packed"));
}

TEST_F(Trace, FindsEachClientAmongOtherTraffic) {
  made::Connection other(packets, connection.types, 50001);
  made::Game other_game(other, 1);
  Random random(3);
  for (int tick = 0; tick < 10; ++tick) {
    game.play(1);
    other_game.play(2);
    for (int kind = 0; kind < 10; ++kind)
      packets.push_back({0, 53, 4000, made::little(kind, 1) + made::little(random.next(), 8)});
  }
  // One datagram that only looks like a snapshot is no connection.
  packets.push_back({0, 9, 10, made::little(6, 5) + made::little(2, 6) + "\1\6\1junk!junk"});
  made::Connection again(packets, connection.types, 50000, 100);
  made::Game(again, 1).play(5);

  const std::string file = made::file_of(packets);
  std::vector<std::uint64_t> applied;
  for (const TracedConnection& each : traced(file).connections)
    applied.push_back(each.counts.applied);
  EXPECT_THAT(applied, ElementsAre(10, 20, 5));
  EXPECT_THAT(command(file, {"--json", "-"}).out,
              HasSubstr(R"("totals":{"snapshots":35,"applied":35,"stale":0,"refused":0,)"));
  EXPECT_THAT(command(file, {"--port", "50001"}).out, HasSubstr(" 1 connection\n"));
  const Ran none = command(file, {"--port", "53"});
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.errors, HasSubstr("no connection of the game on port 53"));
}

TEST_F(Trace, JoinsFragmentsAndDropsRepeats) {
  made::Game crowd(connection, 30);
  crowd.play(1);  // packets 7 to 9, and its acknowledgement
  ASSERT_EQ(packets.size(), 10U);
  std::swap(packets[6], packets[8]);
  packets.push_back(packets[7]);
  crowd.play(20);
  packets.insert(packets.end(), {packets[6], packets[7], packets[8]});  // too old to remember

  const TracedConnection found = traced(made::file_of(packets)).connections.at(0);
  EXPECT_EQ(found.counts.applied, 21U);
  EXPECT_EQ(found.counts.stale, 1U);
  EXPECT_EQ(found.from_server.repeated, 1U);
  EXPECT_EQ(found.from_server.missing, 0U);
  EXPECT_EQ(found.state, crowd.world);
  EXPECT_THAT(command(made::file_of(packets), {"--packet", "7"}).out,
              testing::AllOf(ContainsRegex("fragment index +02"),
                             HasSubstr("Packet 9 completes its message"), HasSubstr("slot 23")));
}

TEST_F(Trace, WhatIsCutShortGivesAWarningAndTheRest) {
  game.play(10);
  for (const bool pcapng : {false, true}) {
    const std::string file = made::file_of(packets, {.pcapng = pcapng});
    const Ran cut_off = command(file.substr(0, file.size() - 9));
    EXPECT_EQ(cut_off.status, 0);
    EXPECT_THAT(cut_off.out, ContainsRegex("cut off in packet 26.*10 applied"));
  }
  const Ran snapped = command(made::file_of(packets, {.snap_length = 390}));
  EXPECT_EQ(snapped.status, 0);
  EXPECT_THAT(snapped.out, ContainsRegex("snap length cut short 1 packet.*9 applied"));
}

TEST_F(Trace, BadFilesNameTheCause) {
  EXPECT_THAT(error_of([&] { traced("not a capture at all"); }), HasSubstr("as pcap or pcapng"));
  EXPECT_THAT(command(made::file_of(packets, {105})).errors, HasSubstr("802.11"));
  EXPECT_THAT(error_of([&] { traced(made::file_of(packets) + std::string(99, '\x7F')); }),
              HasSubstr("packet 7: "));
  const std::string file = made::file_of(packets);
  EXPECT_EQ(command(file, {"--json", scratch.path("capture")}).status, 2);
  EXPECT_EQ(command(file, {"--snapshots", scratch.path("registry")}).status, 2);
  EXPECT_THAT(command(file, {"--packet", "7"}).errors, HasSubstr("has only 6 packets"));
}

TEST_F(Trace, AWrongRegistryIsToldFirstWithTheOneThatWouldAgree) {
  game.play(5);
  const Ran ran = command(made::file_of(packets), {"--packet", "7", "--json", scratch.path("json")},
                          "Vixen.Net.Motion.NetworkTransform[XZ]\n" + std::string(kBareName));
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, ContainsRegex("^warning: The handshake's hash disagrees[^\n]* would agree "
                                     "with Vixen.Net.Motion.NetworkTransform in place of"));
  EXPECT_THAT(ran.out, Not(HasSubstr("levels")));
  EXPECT_THAT(read_file(scratch.path("json")), HasSubstr(R"("broken_rules":[])"));
  EXPECT_THAT(read_file(scratch.path("json")), Not(HasSubstr("packed")));

  const GameTypes listed = made::types_of("Game.A 1\n" + type_name(*Table::Uniform(6)));
  NearbyRegistries nearby(listed);
  const std::string spawn = "Vixen.Net.Replication.NetworkSpawn";
  const std::string five = type_name(*Table::Uniform(5));
  const auto edit =
      nearby.edit_that_gives(made::types_of("Game.A\n" + spawn + '\n' + five).manifest_hash);
  EXPECT_THAT(edit.value_or(NearbyRegistries::Edit()).with, ElementsAre(spawn, five));
  EXPECT_FALSE(nearby.edit_that_gives(1));
}

TEST_F(Trace, ReadingStopsAtATypeWhoseLanesAreUnknown) {
  made::Packets own;
  made::Connection with_health(own, made::types_of(made::kRegistry + "Game.<b>Door 16o 16o"));
  made::Game(with_health, 2).play(6);
  const std::string file = made::file_of(own);
  EXPECT_EQ(traced(file, made::kRegistry + "Game.<b>Door 16o 16o").connections.at(0).types.size(),
            3U);

  const Ran ran = command(file, {"--html", scratch.path("page")}, made::kRegistry + "Game.<b>Door");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("Reading stopped in 6 snapshots at Game.<b>Door, whose lanes"));
  EXPECT_THAT(ran.out, ContainsRegex("PARTLY JUDGED.*6 snapshots stopped at a type"));
  EXPECT_THAT(read_file(scratch.path("page")), Not(HasSubstr("<b>")));
}

TEST_F(Trace, EveryBitOfASnapshotIsAccountedFor) {
  game.play(4000);  // long enough for the intervals to widen
  const Traced result = traced(made::file_of(packets));
  const TracedConnection& found = result.connections.at(0);
  EXPECT_EQ(found.interval, 1);
  std::uint64_t by_type = 0;
  for (const auto& [index, type] : found.types) {
    std::uint64_t by_lane = 19 * type.cost.whole + 23 * type.cost.delta;
    for (const std::uint64_t bits : type.lane_bits) by_lane += bits;
    std::uint64_t by_time = 0;
    for (const std::uint64_t bits : type.bits_by_interval) by_time += bits;
    EXPECT_EQ(by_lane, type.cost.bits());
    EXPECT_EQ(by_time, type.cost.bits());
    by_type += type.cost.bits();
  }
  std::uint64_t by_entity = 0;
  for (const auto& [key, seen] : found.entities) by_entity += seen.cost.bits();
  EXPECT_EQ(by_entity, by_type);
  EXPECT_LT(8 * found.counts.bytes - by_type - 34 * 4000, 8 * 4000U);  // the padding
  EXPECT_EQ(found.distances[0], found.types.at(0).cost.delta + found.types.at(1).cost.delta);
  EXPECT_THAT(trace_html(result), HasSubstr("<title>slot 23, in deltas: "));
}

TEST_F(Trace, ItsParserAgreesWithTheReferenceOnDamagedSnapshots) {
  const TypeLanes types = {*parse_lanes("9o 1 32o 17o 8o"), {}, *parse_lanes("32 3")};
  SnapshotParser parser(types);
  Random random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    const Changes changes = make_changes(types[0], {0, 0, 0, 0, 0}, {5, 1, 70000, 300, 9});
    BitWriter writer;
    write_mixed_snapshot(
        writer, types,
        {7, {300}, {{1, 0, 200, BaselineChanges{3, changes}}, {2, 2, {}, Values{9, 1}}}});
    Bytes bytes = writer.bytes();
    const int place = random.below(bytes.size());
    bytes[place] ^= static_cast<std::uint8_t>(random.word());
    if (trial % 4 == 0) bytes.resize(random.below(40));

    BitReader reader(bytes);
    const Result<MixedSnapshot> expected = read_mixed_snapshot(reader, types);
    const ParsedSnapshot& got = parser.parse(bytes);
    ASSERT_EQ(got.ending <= SnapshotEnd::with_data_left, static_cast<bool>(expected));
    if (!expected) continue;
    ASSERT_EQ(got.bits, reader.bits_read());
    ASSERT_EQ(got.removals, expected->removals);
    ASSERT_EQ(got.entries.size(), expected->entries.size());
  }
}

TEST(TraceRegistry, IsReadHoweverItWasTyped) {
  const GameTypes clean =
      made::types_of("Vixen.Net.Motion.NetworkTransform[XZR]\nGame.Map[[A, B]] 16o 8\n" +
                     type_name(*Table::Uniform(6)));
  const GameTypes typed = made::types_of(
      "\xEF\xBB\xBF# types\r\n\r\nvixen.net.animation.networkbones[uniform:6]\r\n"
      "Game.Map[[A, B]]:\t16O, 8  # ours\r\n VIXEN.NET.MOTION.NETWORKTRANSFORM[rzx]");
  EXPECT_EQ(typed.manifest_hash, clean.manifest_hash);
  EXPECT_EQ(typed.lanes(), clean.lanes());
}

TEST(TraceRegistry, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "lists no types"},
      {"A\nB 8 33", ":2: the lanes of .B., .8 33.: lane 1"},
      {"A\nA", ":2: A is listed twice"},
      {"A[", "brackets"},
      {"A\x1B", "not UTF-8 text"},
      {"Vixen.Net.Motion.NetworkTransform[XQ]", "bad mask"},
      {"Vixen.Net.Animation.NetworkBones[666B66666666666666666666]", "slot 3"},
      {"Vixen.Net.Motion.NetworkParent 16", "is built in"},
      {"Vixen.Net.Animation.NetworkBones\nVixen.Net.Animation.NetworkBones["
       "7459A6959495A95A66595549]",
       "IDN-7"}};
  for (const auto& each : cases)
    EXPECT_THAT(error_of([&] { made::types_of(each.first); }), ContainsRegex(each.second));
}

TEST_F(Trace, ExplainReadsOtherTypesOnlyWithARegistry) {
  const MixedEntry pose = {1, 1, std::nullopt, Values(kLanes, 3)};
  const std::string hex = to_hex(connection.bytes_of(
      {5, {}, {{1, 0, std::nullopt, to_values(Axes(), {{12.5, 0, 0}, kIdentity, 0})}, pose}}));
  const std::string registry = scratch.write("registry", made::kRegistry);
  const Ran known = run_posewire({"explain", "--registry", registry, hex});
  EXPECT_EQ(known.status, 0);
  EXPECT_THAT(known.out,
              ContainsRegex("NetworkTransform\n.* x +[01]+ [01]+ +33177, which is 12.497\n"));
  const Ran longer = run_posewire({"explain", "--registry", registry, hex, "00"});
  EXPECT_EQ(longer.status, 1);
  EXPECT_THAT(longer.out, Not(HasSubstr("which is")));

  const auto as_poses = [](const std::string& bytes) {
    return run_posewire({"explain", "--table", "full", "--snapshot", bytes});
  };
  const std::string one_pose = to_hex(connection.bytes_of({5, {}, {pose}}));
  EXPECT_EQ(as_poses(one_pose).status, 0);
  EXPECT_THAT(as_poses(one_pose).out, HasSubstr("assumes that the snapshot holds poses alone"));
  EXPECT_EQ(as_poses(one_pose + "00").status, 1);
  BitWriter two;
  const Lanes lanes = pose_lanes(Table::Full());
  write_mixed_snapshot(two, {lanes, lanes}, {5, {}, {pose, {2, 0, std::nullopt, pose.body}}});
  EXPECT_EQ(as_poses(to_hex(two.bytes())).status, 1);
  EXPECT_THAT(as_poses(to_hex(two.bytes())).out, HasSubstr("wire indices 0, 1"));
}

}  // namespace posewire::suite
