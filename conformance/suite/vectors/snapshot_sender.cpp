// The replies in these cases are only the reference's example: a sender is judged by its rules.
#include <fmt/format.h>

#include <tuple>

#include "cases/scripts.hpp"
#include "cases/sender_script.hpp"
#include "vectors/shapes.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

void add_basics(VectorSet& set) {
  for (const ShapedTable& table : plain_tables()) {
    Script(table.widths)
        .add(1)
        .prompt()
        .move()
        .prompt()
        .prompt()
        .keep(0)
        .prompt(2)
        .add_to(set, "table/" + table.name, "SND-7", "it appears, moves, rests and goes");
  }
  Script({}, {"a", "Game.Health"})
      .add(1)
      .prompt()
      .add_to(set, "wire-index", "SND-1", "poses are not the first type");
  Script({8, 6}, two_hundred_names())
      .add(1)
      .prompt()
      .add_to(set, "wire-index-of-two-groups", "SND-1", "the wire index is above 127");

  Script script(narrowest());
  script.add(1).prompt();
  script.world[0].pose.count = 3;
  script.prompt();
  script.world[0].pose.packed[23] ^= 0x80000000;
  script.prompt();
  script.world[0].pose.packed[0] ^= 4;
  script.prompt(2).add_to(set, "small-changes", "SND-7",
                          "the count alone, the last bit alone, then a move that narrowing hides");
  Script(narrowest())
      .prompt(2)
      .add(1)
      .prompt()
      .add(2)
      .move()
      .prompt(25)
      .add_to(set, "long-rest", "SND-7", "nothing is sent again, however long it rests");
}

void add_cancelling_changes(VectorSet& set) {
  Script script({});
  std::array<Word, kSlots>& packed = script.add(1).prompt().world[0].pose.packed;
  std::swap(packed[2], packed[9]);
  script.prompt();
  packed[0] ^= 0x01000000;
  packed[1] ^= 0x01000000;
  script.prompt();
  packed[4] += 4;
  packed[5] -= 4;
  script.prompt().add_to(set, "cancelling-changes", "SND-7",
                         "changes that a sum or an xor of the lanes would miss");
}

void add_subtle_changes(VectorSet& set) {
  Script special({});
  Pose ones{255};
  ones.packed.fill(~Word{0});
  special.world = {{1, {}}, {2, ones}};
  special.prompt().world = {{1, ones}, {2, {}}};
  special.prompt().add_to(set, "zeros-and-ones", "SND-7", "no record can stand for none");

  Script bits({9});  // 773 bits, so the last byte is partial
  Pose& pose = bits.add(1).prompt().world[0].pose;
  for (int slot = 0; slot < kSlots; ++slot) {
    pose.packed[slot] ^= Word{1} << (slot + 8);
    bits.prompt();
  }
  bits.add_to(set, "single-bits", "SND-7", "one bit of each slot changes in turn, up to the last");
}

void add_baselines(VectorSet& set) {
  Script(narrowest())
      .add(1)
      .step()
      .move()
      .step()
      .move()
      .step()
      .add_to(set, "never-acknowledged", "SND-2", "there is no baseline");
  Script(narrowest())
      .add(1)
      .add(2)
      .step()
      .move()
      .step()
      .move()
      .step({1})
      .move()
      .step({3})
      .move()
      .step({2, 3, 1})
      .move()
      .step()
      .add_to(set, "out-of-order", "SND-3", "acknowledgements are late, overtaken and repeated");
  Script(narrowest())
      .add(1)
      .prompt()
      .move()
      .prompt()
      .move()
      .prompt()
      .move()
      .step()
      .move()
      .step()
      .add_to(set, "older-baseline", "SND-3", "the newest records are not acknowledged");

  Script gap(narrowest());
  gap.add(1).step();
  for (int i = 0; i < 3; ++i) gap.move().step();
  gap.move().step({2}).add_to(set, "one-of-many", "SND-3",
                              "one acknowledgement covers one snapshot");

  for (const int rest : {15, 16}) {
    Script(narrowest())
        .add(1)
        .prompt(rest + 1)
        .move()
        .prompt()
        .add_to(set, fmt::format("distance-{}", rest + 1), "SND-7",
                "the only baseline is at the edge of reach");
  }
  Script moving(narrowest());
  moving.add(1).step().move().step({1});
  for (int i = 0; i < 18; ++i) moving.move().step();
  moving.add_to(set, "history-runs-out", "SND-3",
                "the only acknowledged record is pushed out of the history");

  // With slot 23 still, a delta saves its lane, and the count's 8 bits if that is still too,
  // less 25.
  const std::vector<std::tuple<int, bool, Rule>> edges = {{4, false, Rule("SND-7")},
                                                          {5, false, Rule("SND-7")},
                                                          {8, true, Rule("SND-5")},
                                                          {6, false, Rule("SND-5")},
                                                          {7, true, Rule("SND-7")}};
  for (const auto& [width, count_changes, rule] : edges) {
    Script script(Widths(kSlots, width));
    script.add(1).prompt().move(kSlots - 1);
    if (count_changes) script.world[0].pose.count = 5;
    const int saved = width_of(width).lane_bits() + (count_changes ? 0 : kCountBits) - kLanes;
    script.prompt().add_to(set, fmt::format("delta-saves/{}", saved), rule,
                           "the delta is shorter than the record by this many bits");
  }
  Script(narrowest())
      .add(1)
      .prompt()
      .move(kSlots)
      .prompt()
      .add_to(set, "all-moving", "SND-7", "24 moving bones go whole");
  Script(narrowest())
      .add(1)
      .prompt()
      .move()
      .prompt()
      .add_to(set, "one-moving", "SND-4", "one moving bone goes as a delta");
}

void add_losses(VectorSet& set) {
  Script outage(narrowest());
  outage.add(1).add(2).step().keep(1).silence(254).move().step().move().step().move().step({1});
  outage.move().step({2}).add_to(set, "long-outage", "SND-6",
                                 "no limit on retries; then acknowledgements come 257 ticks late");

  Script(narrowest())
      .add(1)
      .silence(45)
      .add_to(set, "resend/first", "SND-8", "nothing is ever acknowledged");
  Script(narrowest())
      .add(1)
      .prompt()
      .move()
      .prompt()
      .silence(45)
      .add_to(set, "resend/last-move", "SND-8", "the last move is never acknowledged");
  Script other(narrowest());
  other.add(1).step().add(2).step();
  other.keep(1).step().silence(2).step({5}).silence(22).add_to(
      set, "resend/later-acknowledged", "SND-8",
      "a later snapshot's acknowledgement covers only what it carried");

  Script(narrowest())
      .add(1)
      .add(2)
      .prompt()
      .keep(1)
      .prompt()
      .silence(25)
      .prompt(2)
      .add_to(set, "removal/repeated", "SND-6", "it is listed until it is acknowledged");
  Script(narrowest())
      .add(1)
      .step()
      .keep(0)
      .step()
      .step({1})
      .step()
      .add_to(set, "removal/older-acknowledgement", "SND-6", "an earlier snapshot did not list it");
  Script(narrowest())
      .add(1)
      .add(2)
      .prompt()
      .keep(1)
      .prompt()
      .keep(0)
      .step()
      .step({2})
      .step()
      .add_to(set, "removal/two-in-turn", "SND-6",
              "an acknowledgement covers one removal and not the next");
}

void add_advisory(VectorSet& set) {
  Script back(narrowest());
  const std::vector<EntityPose> first = back.add(1).prompt().world;
  back.move().prompt().world = first;
  back.step().prompt(22).add_to(set, "returns-to-old-pose", "SND-9",
                                "the acknowledgement of the pose between is lost");

  Script collision({});
  collision.world = {{1, {kSlots, {2511305599, 3095119984}}}};
  collision.prompt().world = {{1, {kSlots, {3658907528, 3433409508}}}};
  collision.prompt(23).add_to(set, "colliding-records", "SND-9",
                              "two records with one FNV-1a hash");
}

void add_random(VectorSet& set) {
  constexpr std::array<std::string_view, kNetworks> kNames = {"prompt", "late", "lossy", "chaotic",
                                                              "blackouts"};
  for (int network = 0; network < kNetworks; ++network) {
    for (const Tick first_tick : {0xFFFFFFF0U, 0x7FFFFFF0U}) {
      Random random(kNames[network], first_tick);
      ScriptPlan plan{random_widths(random), {"Game.Health"}, first_tick, 3, std::vector<Word>(50)};
      for (Word& seed : plan.step_seeds) seed = random.word();
      set.add(fmt::format("snapshot/send/random/{}/{:x}", kNames[network], first_tick),
              {"SND-1", "SND-2"}, "entities move, come and go while the tick wraps",
              send_script(plan, static_cast<Network>(network), random.word(), 22));
    }
  }
}

}  // namespace

void add_sender_vectors(VectorSet& set) {
  add_basics(set);
  add_cancelling_changes(set);
  add_subtle_changes(set);
  add_baselines(set);
  add_losses(set);
  add_sender_limit_vectors(set);
  add_advisory(set);
  add_random(set);
}

}  // namespace posewire::suite
