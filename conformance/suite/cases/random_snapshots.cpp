#include <algorithm>

#include "cases/arrival_log.hpp"
#include "cases/game_samples.hpp"
#include "cases/scripts.hpp"
#include "cases/snapshot_writer.hpp"

namespace posewire::suite {
namespace {

enum class Damage { none, cut, flipped_bit, wire_index, varint, any_baseline, lost_baseline };
constexpr int kDamages = 6;

class SnapshotMaker {
 public:
  SnapshotMaker(const TypeLanes& types, const ScriptPlan& plan)
      : types_(types), entities_(plan.entities), tick_(plan.first_tick - 1) {
    for (Word index = 0; index < types.size(); ++index)
      (types[index].empty() ? unreadable_ : readable_).push_back(index);
    unreadable_.push_back(static_cast<Word>(types.size()));
  }

  Bytes next(Word seed, Damage damage, Random& damager) {
    Random random(seed);
    const bool plain = seed == 0;
    if (!plain && started_ && damage == Damage::none && random.percent(10)) return stale(random);
    started_ = true;
    tick_ += plain || random.percent(85) ? 1
             : random.percent(90)        ? random.between(2, 17)
                                         : 0x7FFFFFFF;

    SnapshotWriter writer({}, tick_);
    if (!plain && random.percent(8)) writer.spell_varints_in(random.between(2, 5));
    if (damage == Damage::varint) {
      const int skipped = damager.below(3);
      writer.overflow_varint(skipped, Word{0x10} << damager.below(4));
    }
    while (!plain && random.percent(6)) {
      const Entity entity = some_entity(random);
      writer.remove(entity);
      log_.remove(entity);
    }
    for (int entries = plain ? 1 : random.below(3 + readable_.size()); entries > 0; --entries) {
      const MixedEntry entry = plain ? whole({1, readable_[0]}, random) : some_entry(random);
      writer.entry(types_[entry.wire_index], entry);
      log_.add(types_[entry.wire_index], tick_, entry);
    }
    if (damage == Damage::wire_index) add_unreadable_entry(writer, damager);
    if (damage >= Damage::any_baseline) add_doubtful_delta(writer, damage, damager);

    const BitWriter bits = writer.finished();
    Bytes bytes = bits.bytes();
    if (damage == Damage::cut)
      bytes.resize(damager.percent(30) ? bytes.size() - 1 : damager.below(bytes.size()));
    if (damage == Damage::flipped_bit) {
      const int bit = damager.below(std::min<std::size_t>(bytes.size() * 8, 96));
      bytes[bit / 8] ^= static_cast<std::uint8_t>(1 << (bit % 8));
    }
    if (damage != Damage::none || plain || !random.percent(5)) return bytes;
    bytes = with_dirty_padding(bytes, bits.bits_written());
    bytes.resize(bytes.size() + random.below(3), 0xFF);
    return bytes;
  }

  // Whole records, and a delta for the bystander, which no other snapshot names. The first may have
  // the tick of the refused one, or an earlier one.
  Bytes after_refusal(Tick last_applied, int number, Random& random) {
    tick_ = number > 0 ? tick_ + 1 : random.percent(50) ? tick_ : last_applied + 1;
    SnapshotWriter writer({}, tick_);
    if (random.percent(25)) writer.remove(some_entity(random));
    for (int entries = random.below(3); entries > 0; --entries) {
      const MixedEntry entry = whole(some_key(random), random);
      writer.entry(types_[entry.wire_index], entry);
    }
    const Lanes& lanes = types_[readable_[0]];
    return writer
        .entry(lanes, {kBystander, readable_[0], tick_ - 1 - bystander_tick_,
                       BaselineChanges{1, random_changes(random, lanes)}})
        .bytes();
  }
  Bytes with_bystander(Random& random) {
    started_ = true;
    bystander_tick_ = ++tick_;
    return SnapshotWriter({}, tick_)
        .entry(types_[readable_[0]], whole({kBystander, readable_[0]}, random))
        .bytes();
  }
  Tick tick() const { return tick_; }

 private:
  static constexpr Entity kBystander = 77;

  Entity some_entity(Random& random) const {
    constexpr std::array<Entity, 6> kEntities = {1, 300, 0, 0xFFFFFFFF, 0x10001, 0x80000000};
    return kEntities[random.below(std::min<std::size_t>(entities_, kEntities.size()))];
  }

  RecordKey some_key(Random& random) const {
    const Entity entity = some_entity(random);
    return {entity, readable_[random.below(readable_.size())]};
  }

  MixedEntry whole(RecordKey key, Random& random) const {
    return {key.first, key.second, std::nullopt, random_values(random, types_[key.second])};
  }

  // Its removal and its record must leave no trace, in what is held or in a history.
  Bytes stale(Random& random) const {
    const Word back = random.percent(80) ? random.below(4) : 0x80000000 - random.below(2);
    SnapshotWriter writer({}, tick_ - back);
    if (random.percent(50)) writer.remove(some_entity(random));
    const MixedEntry entry = whole(some_key(random), random);
    Bytes bytes = writer.entry(types_[entry.wire_index], entry).bytes();
    if (random.percent(30)) bytes.resize(4);
    return bytes;
  }

  MixedEntry some_entry(Random& random) {
    MixedEntry entry = whole(some_key(random), random);
    const std::span<const Arrival> history = log_.track_of(key_of(entry)).history();
    Word age = random.percent(75) ? 0 : random.percent(90) ? random.below(6) : random.word();
    if (!history.empty() && random.percent(70)) {
      const Tick baseline = history[random.percent(25) ? 0 : random.below(history.size())].captured;
      Word distance = tick_ - age - baseline;
      if (distance == 0 || distance > kMaxDistance) {
        distance = random.between(1, kMaxDistance);
        age = tick_ - baseline - distance;
      }
      entry.body = BaselineChanges{distance, random_changes(random, types_[entry.wire_index])};
    }
    if (age != 0 || random.percent(5)) entry.age = age;
    return entry;
  }

  void add_unreadable_entry(SnapshotWriter& writer, Random& random) const {
    MixedEntry entry = whole(some_key(random), random);
    const Lanes& lanes = types_[entry.wire_index];
    entry.wire_index = random.percent(50) ? unreadable_[random.below(unreadable_.size())]
                                          : entry.wire_index ^ (Word{1} << random.below(32));
    writer.entry(random.percent(70) ? lanes : Lanes(), entry);
  }

  // Against any tick, or against the record that has just left the history.
  void add_doubtful_delta(SnapshotWriter& writer, Damage damage, Random& random) {
    const RecordKey key = some_key(random);
    const Track& track = log_.track_of(key);
    const Word distance = random.between(1, kMaxDistance);
    std::optional<Word> age;
    if (const std::size_t lost = track.all.size() - track.history().size();
        damage == Damage::lost_baseline && lost > 0)
      age = tick_ - distance - track.all[lost - 1].captured;
    const Lanes& lanes = types_[key.second];
    writer.entry(lanes,
                 {key.first, key.second, age, BaselineChanges{distance, Changes(lanes.size())}});
  }

  const TypeLanes& types_;
  std::vector<Word> readable_;
  std::vector<Word> unreadable_;
  std::size_t entities_;
  Tick tick_;
  Tick bystander_tick_ = 0;
  bool started_ = false;
  ArrivalLog log_;
};

}  // namespace

std::vector<Bytes> random_snapshots(const TypeLanes& types, const ScriptPlan& plan, Word damage) {
  SnapshotMaker maker(types, plan);
  Random damager(damage);
  std::vector<Bytes> snapshots;
  for (const Word& seed : plan.step_seeds) {
    const bool damaged = damage != 0 && &seed == &plan.step_seeds.back();
    const Damage kind = damaged ? static_cast<Damage>(1 + damage % kDamages) : Damage::none;
    snapshots.push_back(maker.next(seed, kind, damager));
  }
  return snapshots;
}

std::vector<Bytes> snapshots_past_a_refusal(const TypeLanes& types, const ScriptPlan& plan,
                                            Word damage) {
  SnapshotMaker maker(types, plan);
  Random random(damage);
  std::vector<Bytes> snapshots = {maker.with_bystander(random)};
  for (const Word seed : plan.step_seeds)
    snapshots.push_back(maker.next(seed, Damage::none, random));
  for (int refusals = random.between(1, 2); refusals > 0; --refusals) {
    const Tick last_applied = maker.tick();
    const Word seed = random.word() | 1;
    const auto kind = static_cast<Damage>(1 + random.below(kDamages));
    snapshots.push_back(maker.next(seed, kind, random));
    for (int number = 0; number < 3; ++number)
      snapshots.push_back(maker.after_refusal(last_applied, number, random));
  }
  return snapshots;
}

}  // namespace posewire::suite
