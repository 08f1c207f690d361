// Scripts that reach the budget, or outgrow a small counter or array.
#include <numeric>

#include "cases/sender_script.hpp"
#include "posewire/sender.hpp"
#include "vectors/shapes.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

void add_crowds(VectorSet& set) {
  const auto crowd = [&](const std::string& name, const char* about, const Widths& widths,
                         Entity first, Entity last) {
    Script script(widths);
    for (Entity entity = first; entity <= last; ++entity) script.add(entity);
    script.prompt().move(kSlots).prompt().move().prompt(2).add_to(set, "crowd/" + name, "SND-1",
                                                                  about);
  };
  crowd("fits", "12 whole records fit", {}, 1, 12);
  crowd("one-too-many", "13 whole records do not fit", {}, 1, 13);
  crowd("far-too-many", "it takes three snapshots to send them all", {}, 1, 30);
  crowd("just-fits", "everything takes exactly 9,600 bits",
        widths_from_suffix("777777776666666666666666"), 111, 128);
  crowd("just-over", "everything would take 1,202 bytes",
        widths_from_suffix("999999999998888888888888"), 1, 14);
}

// The entities arrive a snapshot's worth at a time, and go all at once. Poses of zeros keep the
// file small.
void add_mass_removals(VectorSet& set) {
  const auto all_going = [](const std::vector<Entity>& entities) {
    Script script(narrowest());
    for (const Entity entity : entities) {
      script.world.push_back({entity, {}});
      if (script.world.size() % 23 == 0) script.prompt();
    }
    return script.prompt().keep(0).prompt(24);
  };
  std::vector<Entity> fitting(17 + 277);  // varints of three groups, then of four
  for (Entity i = 0; i < fitting.size(); ++i) fitting[i] = (i < 17 ? 0x4000 : 0x200000) + i;
  all_going(fitting).add_to(set, "removal/just-fit", "SND-6",
                            "the removals take exactly 9,600 bits");

  std::vector<Entity> too_many(234);
  std::iota(too_many.begin(), too_many.end(), 0x10000000);
  all_going(too_many).add_to(set, "removal/one-too-many", "SND-9",
                             "only 233 of these removals fit");
}

// The least that makes 1,202 bytes, so that a wrong limit or a short estimate shows.
void add_one_bit_too_many(VectorSet& set) {
  Script alike(widths_from_suffix("555544444444444444444444"));
  for (Entity entity = 201; entity <= 225; ++entity) alike.add(entity);
  alike.prompt(2).add_to(set, "crowd/one-bit-over", "SND-1", "everything would take 9,609 bits");

  const Widths widths = widths_from_suffix("555555555544444444444444");
  Script mixed(widths, names_before(widths, 128));
  for (Entity entity = 1; entity <= 23; ++entity)
    mixed.add(entity <= 12 ? entity : 0x10000000 + entity);
  mixed.prompt(2).add_to(set, "crowd/one-bit-over-with-long-varints", "SND-1",
                         "the same, with long entity numbers and a wire index of two groups");
}

void add_many_entities(VectorSet& set) {
  Script newcomers(narrowest());
  const std::vector<EntityPose> first = newcomers.add(1).add(1000).prompt().world;
  newcomers.keep(1);
  for (Entity entity = 2; entity < 300; ++entity) newcomers.world.push_back({entity, {}});
  newcomers.world.push_back(first[1]);
  newcomers.prompt(2).add_to(set, "crowd/newcomers", "SND-2",
                             "300 are live, and those that came first are not pushed out");

  // Each wave lives for one step, and fits beside the removals of those before it.
  constexpr std::size_t kRemovalBits = 17;
  const std::size_t entry_bits = 27 + record_bits(table_of(narrowest()));
  Script waves(narrowest());
  for (Entity gone = 0; gone < 540; gone += waves.world.size()) {
    const std::size_t room = kBudgetBits - kEmptySnapshotBits - gone * kRemovalBits;
    waves.keep(0);
    for (Entity i = 1; i <= room / entry_bits; ++i) waves.world.push_back({gone + i, {}});
    waves.step();
  }
  waves.keep(0).step().prompt(2).add_to(set, "removal/hundreds-owed", "SND-6",
                                        "removals pile up until they nearly fill a snapshot");
}

void add_long_waits(VectorSet& set) {
  Script rest(narrowest());
  rest.world = {{1, {1}}, {2, {1}}};
  rest.prompt(256).world[0].pose.count = 2;
  rest.prompt().world[1].pose.count = 2;
  rest.prompt().add_to(set, "distance-256", "SND-7",
                       "baselines 256 and 257 ticks back are out of reach, though not in a byte");

  Script unheard(narrowest());
  unheard.world = {{1, {1}}};
  unheard.silence(300).add_to(set, "resend/for-ever", "SND-8", "there is no limit on retries");
}

}  // namespace

void add_sender_limit_vectors(VectorSet& set) {
  add_crowds(set);
  add_mass_removals(set);
  add_one_bit_too_many(set);
  add_many_entities(set);
  add_long_waits(set);
  Script({}, names_before({}, 300))
      .add(1)
      .prompt()
      .add_to(set, "wire-index-beyond-a-byte", "SND-1", "the wire index is 300");
}

}  // namespace posewire::suite
