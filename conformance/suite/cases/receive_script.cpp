#include <algorithm>
#include <map>

#include "cases/samples.hpp"
#include "cases/scripts.hpp"
#include "cases/snapshot_writer.hpp"

namespace posewire::suite {
namespace {

enum class Damage { none, cut, flipped_bit, wire_index, varint, any_baseline, evicted_baseline };
constexpr int kDamages = 6;

class ReceiveScript {
 public:
  ReceiveScript(const ScriptPlan& plan, const Replicator& replicator)
      : replicator_(replicator), entities_(plan.entities), tick_(plan.first_tick - 1) {}

  Bytes next(Word seed, Damage damage, Random& damager) {
    Random random(seed);
    const bool plain = seed == 0;
    if (!plain && started_ && damage == Damage::none && random.percent(10)) return stale(random);
    started_ = true;
    tick_ += plain || random.percent(85) ? 1
             : random.percent(90)        ? random.between(2, 17)
                                         : 0x7FFFFFFF;

    SnapshotWriter writer(replicator_, tick_);
    if (!plain && random.percent(8)) writer.spell_varints_in(random.between(2, 5));
    if (damage == Damage::wire_index)
      writer.use_wire_index(replicator_.wire_index ^ (Word{1} << damager.below(32)));
    if (damage == Damage::varint) {
      const int skipped = damager.below(3);
      writer.overflow_varint(skipped, Word{0x10} << damager.below(4));
    }
    while (!plain && random.percent(6)) {
      const Entity entity = some_entity(random);
      writer.remove(entity);
      held_[entity] = 0;
    }
    for (int entries = plain ? 1 : random.below(4); entries > 0; --entries)
      add_entry(writer, plain, random);
    if (damage == Damage::any_baseline || damage == Damage::evicted_baseline) {
      add_doubtful_delta(writer, damage, damager);
    }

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

 private:
  Entity some_entity(Random& random) const {
    constexpr std::array<Entity, 6> kEntities = {1, 300, 0, 0xFFFFFFFF, 0x10001, 0x80000000};
    return kEntities[random.below(std::min<std::size_t>(entities_, kEntities.size()))];
  }

  Bytes stale(Random& random) const {
    const Word back = random.percent(80) ? random.below(4) : 0x80000000 - random.below(2);
    SnapshotWriter writer(replicator_, tick_ - back);
    Bytes bytes = writer.remove(some_entity(random)).bytes();
    if (random.percent(50)) bytes.resize(4);
    return bytes;
  }

  Delta some_delta(const Record& record, Random& random) const {
    Delta delta;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (random.percent(12)) delta[lane] = record[lane];
    }
    return delta;
  }

  void add_entry(SnapshotWriter& writer, bool plain, Random& random) {
    const Entity entity = plain ? 1 : some_entity(random);
    Pose pose = distinct_pose(random);
    if (!plain && random.percent(20)) pose.count = static_cast<std::uint8_t>(random.below(256));
    const Record record = to_record(replicator_.table, pose);
    std::vector<Tick>& arrivals = arrivals_[entity];
    std::size_t& held = held_[entity];

    Word age = plain || random.percent(75) ? 0
               : random.percent(90)        ? random.below(6)
                                           : random.word();
    const auto spelt = [&] {
      return age != 0 || (!plain && random.percent(5)) ? std::optional(age) : std::nullopt;
    };
    if (held > 0 && !plain && random.percent(70)) {
      const std::size_t depth = random.percent(25) ? held : 1 + random.below(held);
      const Tick baseline = arrivals[arrivals.size() - depth];
      Word distance = tick_ - age - baseline;
      if (distance == 0 || distance > kMaxDistance) {
        distance = random.between(1, kMaxDistance);
        age = tick_ - baseline - distance;
      }
      const Delta delta = some_delta(record, random);
      writer.delta(entity, distance, delta, spelt());
    } else {
      writer.whole(entity, record, spelt());
    }
    arrivals.push_back(tick_ - age);
    held = std::min(held + 1, kHistoryLength);
  }

  // Against any tick, or against the record that has just left the history.
  void add_doubtful_delta(SnapshotWriter& writer, Damage damage, Random& random) {
    const Entity entity = some_entity(random);
    const std::vector<Tick>& arrivals = arrivals_[entity];
    const Word distance = random.between(1, kMaxDistance);
    std::optional<Word> age;
    if (damage == Damage::evicted_baseline && arrivals.size() > held_[entity]) {
      age = tick_ - distance - arrivals[arrivals.size() - held_[entity] - 1];
    }
    writer.delta(entity, distance, Delta(), age);
  }

  Replicator replicator_;
  std::size_t entities_;
  Tick tick_;
  bool started_ = false;
  std::map<Entity, std::vector<Tick>> arrivals_;  // capture ticks, from the start
  std::map<Entity, std::size_t> held_;            // how many of the last are in the history
};

}  // namespace

op::Receive receive_script(const ScriptPlan& plan, Word damage) {
  op::Receive request = op::Receive{plan.widths, plan.names, {}};
  ReceiveScript script(plan, replicator_of(request.widths, request.names));
  Random damager(damage);
  for (const Word& seed : plan.step_seeds) {
    const bool damaged = damage != 0 && &seed == &plan.step_seeds.back();
    const Damage kind = damaged ? static_cast<Damage>(1 + damage % kDamages) : Damage::none;
    request.snapshots.push_back(script.next(seed, kind, damager));
  }
  return request;
}

}  // namespace posewire::suite
