#include <fmt/format.h>

#include "cases/edges.hpp"
#include "cases/sender_script.hpp"
#include "posewire/sender.hpp"

namespace posewire::suite {
namespace {

void add_low_bits(EdgeCases& cases) {
  for (const int bits : kLowBits) {
    Script twins(narrowest());
    twins.world = {{5, {1}}};
    twins.prompt().world.push_back({5 + (1U << bits), {1}});
    twins.prompt(2).world[0].pose.count = 2;
    twins.prompt().world[1].pose.count = 2;
    twins.prompt().keep(1).prompt(2).keep(0).prompt(2).add_to(
        cases, fmt::format("low-bits/entities-{}", bits), "SND-7",
        "entities that agree in their low bits are apart");
  }
  for (const int bits : {7, 8, 15, 16, 24}) {
    Script script(narrowest(), {}, (1U << bits) - 2);
    script.add(1).prompt().move().prompt().move().prompt().move().step().move().prompt().add_to(
        cases, fmt::format("low-bits/tick-{}", bits), "SND-5", "the ticks pass a power of two");
  }
  // The snapshot that is acknowledged is so far behind one that is not.
  for (const int behind : {16, 32, 64, 128, 256}) {
    Script script(narrowest());
    script.world = {{1, {1}}};
    script.prompt(behind).world[0].pose.count = 2;
    script.prompt().world[0].pose.count = 3;
    script.step({1}).silence(1).add_to(cases, fmt::format("low-bits/acknowledgement-{}", behind),
                                       "SND-2",
                                       "a very late acknowledgement covers only its own snapshot");
  }
}

void add_delivery(EdgeCases& cases) {
  const auto crowd = [](Entity entities) {
    Script script({});
    for (Entity entity = 1; entity <= entities; ++entity) script.world.push_back({entity, {1}});
    return script;
  };
  crowd(13).prompt(22).add_to(cases, "arrival/one-too-many", "SND-11",
                              "12 fit in a snapshot, and the 13th must follow");
  crowd(25).silence(4).prompt(27).add_to(cases, "arrival/after-loss", "SND-11",
                                         "what was lost in a crowd is sent again");
  Script change = crowd(26).prompt(4);
  for (EntityPose& each : change.world) each.pose.packed.fill(1);
  change.prompt(28).add_to(cases, "arrival/after-a-change", "SND-11",
                           "what was held back from an acknowledged snapshot is still owed");
  // Random worlds never return to a pose, though a character that goes back to rest does.
  for (const int between : {1, 2, 14, 15, 16}) {
    Script back(narrowest());
    const std::vector<EntityPose> first = back.add(1).prompt().world;
    for (int i = 0; i < between; ++i) back.move().prompt();
    back.world = first;
    back.prompt().step().prompt(23).add_to(
        cases, fmt::format("arrival/return-after-{}", between), "SND-11",
        "an old pose that returns and is lost is sent again, though it was once acknowledged");
  }
  Script restless = crowd(20);
  for (Word step = 0; step < 22; ++step) {
    for (EntityPose& each : restless.world) each.pose.packed.fill(step);
    restless.prompt();
  }
  restless.add_to(cases, "fairness/20-always-move", "SND-12", "every pose gets its turn");
  crowd(13).step().add_to(cases, "progress/one-too-many", "SND-10",
                          "when not everything fits, something is sent");
}

struct Brim {
  std::string name;
  std::vector<Entity> entities;
  bool as_removals = false;
  Word wire_index = 0;
};

// A world with the brim's entities that takes just so many bits. Other entities, with varints of
// two to five groups and none near an edge, make up the rest. The odd bits come from
// narrowing the table or, where that is given, from removals of 9 bits each.
std::optional<Script> world_of(const Brim& brim, std::size_t bits, const Widths& table) {
  for (int steps = 0; steps <= 6 * kSlots; ++steps) {
    Widths widths(kSlots, Table::MaxBits);
    for (int i = 0; i < steps; ++i) --widths[i % kSlots];
    const int spare = table.empty() ? 0 : std::min(steps, 120);
    if (!table.empty()) widths = table;
    const int entry = 3 + varint_bits(brim.wire_index) + record_bits(table_of(widths));
    auto left = static_cast<int>(bits - kEmptySnapshotBits) - 9 * spare;
    for (const Entity entity : brim.entities)
      left -= varint_bits(entity) + (brim.as_removals ? 1 : entry);
    const int others = left / (entry + 16);
    int groups = left - others * entry;
    if (others < 0 || left < 0 || groups % 8 != 0 || groups / 8 > 5 * others) continue;

    Script script(widths, names_before(widths, brim.wire_index));
    for (Entity entity = 1; static_cast<int>(entity) <= spare; ++entity) {
      script.world.push_back({entity, {1}});
      script.prompt();
    }
    for (const Entity entity : brim.entities) script.world.push_back({entity, {1}});
    if (brim.as_removals) script.prompt(table.empty() ? 1 : 4).keep(0);
    if (!brim.as_removals) script.world.erase(script.world.begin(), script.world.begin() + spare);
    groups = groups / 8 - 2 * others;
    for (int other = 0; other < others; ++other) {
      const int more = std::min(groups, 3);
      groups -= more;
      script.world.push_back({kVarintEdges[more] + 100 + static_cast<Word>(other), {1}});
    }
    return script.prompt(2);
  }
  return std::nullopt;
}

}  // namespace

EdgeCases sender_edges() {
  EdgeCases cases;
  add_low_bits(cases);
  add_delivery(cases);
  return cases;
}

// A snapshot may be a byte over, so one varint that is counted short shows only beside a second.
EdgeCases full_snapshots(std::size_t budget_bits, const Widths& table) {
  const std::ptrdiff_t room = budget_bits < 8 * 400 ? 2 : std::ssize(kVarintEdges);
  const std::vector<Entity> above(kVarintEdges.begin(), kVarintEdges.begin() + room);
  std::vector<Entity> below = above;
  for (Entity& entity : below) --entity;
  // A small budget leaves so little choice that it takes both another table and removals.
  const auto world_for = [&](const Brim& brim, std::size_t bits) {
    std::optional<Script> script = world_of(brim, bits, table);
    Widths other = narrowest();
    for (int slot = 0; !script && table.empty() && room == 2 && slot < kSlots; ++other[slot++])
      script = world_of(brim, bits, other);
    return script;
  };
  EdgeCases cases;
  for (const Brim& brim : std::vector<Brim>{{"entities-above", above},
                                            {"entities-below", below},
                                            {"removals-above", above, true},
                                            {"removals-below", below, true},
                                            {"wire-index-127", {}, false, 127},
                                            {"wire-index-128", {}, false, 128}}) {
    if (const std::optional<Script> script = world_for(brim, budget_bits))
      script->add_to(cases, "full/" + brim.name + "/fits", "SND-7",
                     "varints at their edges, and everything just fits");
    if (const std::optional<Script> script = world_for(brim, budget_bits + 9))
      script->add_to(cases, "full/" + brim.name + "/over", "SND-1",
                     "varints at their edges, and one bit too many");
  }
  return cases;
}

}  // namespace posewire::suite
