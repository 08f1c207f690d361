#include <algorithm>
#include <deque>

#include "mutants/variant_bits.hpp"

namespace posewire::suite {

// It also makes those of the pose receiver's mistakes that most often carry over.
class VariantCodec::TypesReceiver {
 public:
  TypesReceiver(const VariantCodec& codec, TypeLanes types)
      : codec_(codec), types_(std::move(types)) {}

  MixedStep receive(const Bytes& bytes) {
    Reader reader(codec_, bytes);
    const Tick tick = reader.read(kTickBits);
    const bool stale = last_tick_ && !has("mixed-never-stale") &&
                       (has("unsigned-ticks") ? tick <= *last_tick_ : !is_after(tick, *last_tick_));
    if (reader.failed() || (!stale && !apply(reader, tick))) return {StepOutcome::refused};
    MixedStep step{stale ? StepOutcome::stale : StepOutcome::applied};
    for (const auto& [key, record] : shown_)
      step.records.push_back({key.first, key.second, record});
    return step;
  }

 private:
  struct Arrival {
    Word wire_index;
    Tick captured;
    Values values;
  };

  bool has(Quirk quirk) const { return codec_.has(quirk); }

  void remove(Entity entity) {
    for (Word index = 0; index < types_.size(); ++index) {
      const bool dropped = shown_.erase({entity, index}) != 0;
      if (!has("removal-keeps-history")) histories_.erase({entity, index});
      if (dropped && has("removal-of-one-type")) return;
    }
  }

  bool apply(Reader& reader, Tick tick) {
    last_tick_ = tick;
    while (reader.read(1) == 1 && !reader.failed()) remove(reader.read_varint());
    std::vector<Word> indices;
    while (reader.read(1) == 1) {
      const Entity entity = reader.read_varint();
      const Word index = reader.read_varint();
      if (reader.failed() || index >= types_.size()) return false;
      if (types_[index].empty() && !has("unknown-type-is-empty"))
        return has("unknown-type-ends-snapshot");
      const bool comes_again = std::ranges::count(indices, index) > 0 && indices.back() != index;
      if (comes_again && has("types-must-be-grouped")) return false;
      indices.push_back(index);
      if (!apply_entry(reader, tick, entity, index)) return false;
    }
    return !reader.failed() && reader.accepts_what_follows();
  }

  const Arrival* baseline_in(const std::deque<Arrival>& history, Word index, Tick wanted) const {
    const Arrival* found = nullptr;
    for (const Arrival& arrival : history) {
      const bool fits =
          arrival.wire_index == index ||
          (has("baseline-of-any-type") && types_[arrival.wire_index] == types_[index]);
      if (fits && arrival.captured == wanted && (found == nullptr || has("newest-repeat")))
        found = &arrival;
    }
    return found;
  }

  bool apply_entry(Reader& reader, Tick tick, Entity entity, Word index) {
    const Word age = reader.read(1) == 1 ? reader.read_varint() : 0;
    const Tick captured = has("age-ignored") ? tick : tick - age;
    const bool shared = has("history-shared-by-types") || has("baseline-of-any-type");
    std::deque<Arrival>& history = histories_[{entity, shared ? 0 : index}];
    std::optional<Values> values;
    if (reader.read(1) == 0) {
      values = get_values(reader, types_[index]);
    } else {
      const Word distance = reader.read(kDistanceBits) + 1;
      const Tick wanted = (has("distance-from-tick") ? tick : captured) - distance;
      if (const Arrival* baseline = baseline_in(history, index, wanted))
        values = codec_.get_changes(reader, types_[index], baseline->values);
    }
    if (!values || reader.failed()) return false;

    if (has("one-type-an-entity"))
      std::erase_if(shown_, [&](const auto& each) { return each.first.first == entity; });
    shown_[{entity, index}] = codec_.bytes_of_values(types_[index], *values);
    history.push_back({index, captured, *values});
    const std::size_t length = has("history-15") ? 15 : has("history-17") ? 17 : kHistoryLength;
    if (history.size() > length) history.pop_front();
    return true;
  }

  const VariantCodec& codec_;
  TypeLanes types_;
  std::optional<Tick> last_tick_;
  std::map<MixedReceiver::Key, Bytes> shown_;
  std::map<MixedReceiver::Key, std::deque<Arrival>> histories_;
};

Reply VariantCodec::mistaken(const op::Type& request) {
  const auto type = std::ranges::find(built_in_types(), request.name, &BuiltInType::name);
  if (type == built_in_types().end()) return Status::refused;
  Lanes lanes = type->lanes;
  for (Lane& lane : lanes)
    lane.offset = lane.offset && (lane.bits > 8 || !has("narrow-lanes-declared-plain"));
  return op::Type::Result{id_of(request.name), type->priority, lanes};
}

Reply VariantCodec::mistaken(const op::MixedReceive& request) {
  std::vector<MixedType> listed = request.types;
  if (!has("index-by-registration"))
    std::ranges::stable_sort(listed, {}, [&](const MixedType& type) { return id_of(type.name); });
  TypeLanes types;
  for (const MixedType& type : listed) types.push_back(type.lanes);

  TypesReceiver receiver(*this, types);
  op::MixedReceive::Result reply;
  for (const Bytes& snapshot : request.snapshots) {
    reply.steps.push_back(receiver.receive(snapshot));
    if (reply.steps.back().outcome == StepOutcome::refused) break;
  }
  return reply;
}

}  // namespace posewire::suite
