#include <algorithm>
#include <deque>

#include "mutants/variant_bits.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {

// It reads poses with the mistakes of the record and delta chapters.
class VariantCodec::Receiver {
 public:
  struct Arrival {
    Word wire_index = 0;
    Tick captured = 0;
    Values values;
    std::size_t snapshot = 0;
  };

  Receiver(VariantCodec& codec, std::vector<GameType> types, std::optional<Word> poses_alone)
      : codec_(codec), types_(std::move(types)), poses_alone_(poses_alone) {
    if (has("starts-at-tick-0")) last_tick_ = 0;
  }

  // `list` adds each record that is held to a step.
  template <class Results>
  Results feed(const auto& request, auto list) {
    Results result;
    for (const Bytes& snapshot : request.snapshots) {
      auto& step = result.steps.emplace_back();
      step.outcome = receive(snapshot);
      if (step.outcome == StepOutcome::refused && !request.feed_on.value_or(false)) break;
      if (step.outcome == StepOutcome::refused) continue;
      for (const auto& [key, shown] : shown_) list(step, key, shown.values);
    }
    return result;
  }

 private:
  bool has(Quirk quirk) const { return codec_.has(quirk); }
  bool has_in_mixed(Quirk quirk) const { return !poses_alone_ && has(quirk); }

  StepOutcome receive(const Bytes& bytes) {
    Reader reader(codec_, bytes);
    const Tick tick = reader.read(kTickBits);
    if (reader.failed()) return StepOutcome::refused;
    if (is_stale(tick)) {
      const bool trips = has("stale-parsed") && !Receiver(*this).apply(reader, tick);
      return trips ? StepOutcome::refused : StepOutcome::stale;
    }
    if (has("refused-tick-applied")) last_tick_ = tick;
    if (!apply(reader, tick)) return StepOutcome::refused;
    last_tick_ = tick;
    ++applied_;
    if (has("receiver-idle-timeout"))
      std::erase_if(shown_, [&](const auto& each) { return applied_ - each.second.snapshot > 64; });
    if (has_in_mixed("mixed-forgets-at-500") && applied_ == 500) {
      shown_.clear();
      histories_.clear();
    }
    return StepOutcome::applied;
  }

  Entity read_entity(Reader& reader) const {
    return reader.read_varint() & (has("receiver-entity-16-bit") ? 0xFFFF : ~Word{0});
  }

  bool is_stale(Tick tick) const {
    if (!last_tick_ || has_in_mixed("mixed-never-stale") ||
        (has("last-word-means-no-tick") && last_tick_ == ~Tick{0}))
      return false;
    if (has("same-tick-applied") && tick == *last_tick_) return false;
    if (has("half-range-is-after") && tick - *last_tick_ == 0x80000000) return false;
    return has("unsigned-ticks") ? tick <= *last_tick_ : !is_after(tick, *last_tick_);
  }

  // Gives how many there were.
  static std::size_t erase_entity(auto& records, Entity entity, bool only_the_first) {
    const auto first = records.lower_bound({entity, 0});
    auto end = records.upper_bound({entity, ~Word{0}});
    if (only_the_first && first != end) end = std::next(first);
    const auto count = static_cast<std::size_t>(std::distance(first, end));
    records.erase(first, end);
    return count;
  }

  bool remove(const std::vector<Entity>& removals) {
    return std::all_of(removals.begin(), removals.end(), [&](Entity entity) {
      const bool one_type = has("removal-of-one-type");
      if (!has("removal-keeps-history")) erase_entity(histories_, entity, one_type);
      return erase_entity(shown_, entity, one_type) != 0 || !has("unknown-removal-refused");
    });
  }

  bool apply(Reader& reader, Tick tick) {
    std::vector<Entity> removals;
    while (reader.read(1) == 1 && !reader.failed()) removals.push_back(read_entity(reader));
    if (reader.failed()) return false;
    if (!has("removals-last") && !remove(removals)) return false;
    std::vector<Word> groups;
    while (!(has("end-bit-optional") && reader.at_end()) && reader.read(1) == 1) {
      const Entity entity = read_entity(reader);
      Word index = reader.read_varint();
      if (entity == 0 && has("entity-zero-refused")) return false;
      if (poses_alone_) {
        const Word own = has("receiver-index-byte") ? *poses_alone_ % 256 : *poses_alone_;
        if (index != own && !has("wire-index-unchecked")) return false;
        index = 0;
      }
      if (reader.failed() || index >= types_.size()) return false;
      if (types_[index].lanes.empty() && !has("unknown-type-is-empty"))
        return has("unknown-type-ends-snapshot");
      if (has("types-must-be-grouped") && (groups.empty() || groups.back() != index)) {
        if (std::count(groups.begin(), groups.end(), index) > 0) return false;
        groups.push_back(index);
      }
      if (!apply_entry(reader, tick, {entity, index}) || reader.failed()) return false;
    }
    if (has("removals-last") && !remove(removals)) return false;
    return !reader.failed() && reader.accepts_what_follows();
  }

  std::deque<Arrival>& history_of(RecordKey key) {
    const bool shared = has("history-shared-by-types") || has("baseline-of-any-type");
    return histories_[{key.first, shared ? 0 : key.second}];
  }

  const Arrival* baseline_of(RecordKey key, Tick wanted) {
    const Arrival* found = nullptr;
    for (const Arrival& arrival : history_of(key)) {
      const bool fits = arrival.wire_index == key.second ||
                        (has("baseline-of-any-type") &&
                         types_[arrival.wire_index].lanes == types_[key.second].lanes);
      const Tick apart =
          (arrival.captured ^ wanted) & (has("receiver-tick-16-bit") ? 0xFFFF : ~Tick{0});
      if (fits && apart == 0 && (found == nullptr || has("newest-repeat"))) found = &arrival;
    }
    return found != nullptr && has("baseline-is-latest") ? &history_of(key).back() : found;
  }

  Values read_whole(Reader& reader, Word index) {
    if (!types_[index].table) return get_values(reader, types_[index].lanes);
    const Record record = codec_.get_record(reader);
    return {record.begin(), record.end()};
  }
  std::optional<Values> read_delta(Reader& reader, Word index, const Values& baseline) {
    if (!types_[index].table) return codec_.get_changes(reader, types_[index].lanes, baseline);
    const std::optional<Record> record =
        codec_.rebuilt(record_of(baseline), codec_.get_delta(reader));
    return record ? std::optional(Values(record->begin(), record->end())) : std::nullopt;
  }

  bool apply_entry(Reader& reader, Tick tick, RecordKey key) {
    const Word index = key.second;
    const Word age = reader.read(1) == 1 ? reader.read_varint() : 0;
    const Tick captured = has("age-ignored") ? tick : tick - age;
    if (reader.read(1) == 0) {
      const Values values = read_whole(reader, index);
      if (types_[index].table && values[0] > kSlots && has("count-refused")) return false;
      if (!reader.failed() || has("keeps-half-read-record")) keep(key, {index, captured, values});
      return true;
    }
    const Word distance = reader.read(kDistanceBits) + 1;
    const Arrival* baseline =
        baseline_of(key, (has("distance-from-tick") ? tick : captured) - distance);
    const std::optional<Values> values = read_delta(
        reader, index, baseline != nullptr ? baseline->values : Values(types_[index].lanes.size()));
    if (baseline == nullptr && !has("missing-baseline-zero"))
      return has("missing-baseline-skipped");
    if (values && !reader.failed()) keep(key, {index, captured, *values});
    return values.has_value();
  }

  bool has_room() {
    return !(has("receiver-1024-entities") && shown_.size() == 1024) &&
           !(has_in_mixed("mixed-1000-records") && shown_.size() == 1000) &&
           !(has("receiver-never-reuses-room") && ++admitted_ > 16'384);
  }

  void keep(RecordKey key, Arrival arrival) {
    if (!shown_.contains(key) && !has_room()) return;
    if (has("one-type-an-entity")) erase_entity(shown_, key.first, false);
    arrival.snapshot = applied_;
    const bool older = shown_.contains(key) && is_after(shown_[key].captured, arrival.captured);
    if (!older || !has("newest-capture-wins")) shown_[key] = arrival;

    std::deque<Arrival>& history = history_of(key);
    const auto same_tick = [&](const Arrival& old) { return old.captured == arrival.captured; };
    if (has("history-skips-repeats") && std::any_of(history.begin(), history.end(), same_tick))
      return;
    if (has("history-by-tick")) {
      std::erase_if(history, [&](const Arrival& old) {
        return (old.captured - arrival.captured) % kHistoryLength == 0;
      });
    }
    history.push_back(arrival);
    const std::size_t length = has("history-1")    ? 1
                               : has("history-15") ? 15
                               : has("history-17") ? 17
                                                   : kHistoryLength;
    if (history.size() > length) history.pop_front();
  }

  VariantCodec& codec_;
  std::vector<GameType> types_;
  std::optional<Word> poses_alone_;  // their wire index
  std::optional<Tick> last_tick_;
  std::size_t applied_ = 0;
  std::size_t admitted_ = 0;
  std::map<RecordKey, Arrival> shown_;
  std::map<RecordKey, std::deque<Arrival>> histories_;
};

Reply VariantCodec::mistaken(const op::Receive& request) {
  const std::optional<Word> wire_index = use_connection(request.widths, request.names);
  if (!wire_index)
    return op::Receive::Result{
        std::vector<ReceiveStep>(request.snapshots.empty() ? 0 : 1, {StepOutcome::refused})};
  return Receiver(*this, {pose_type(table_of(request.widths))}, wire_index)
      .feed<op::Receive::Result>(request,
                                 [&](ReceiveStep& step, RecordKey key, const Values& values) {
                                   const Pose pose = pose_of(record_of(values));
                                   step.poses.push_back({key.first, pose, rotations_of(pose)});
                                 });
}

HeldRecord VariantCodec::held_record(RecordKey key, const GameType& type, const Values& values) {
  HeldRecord held{key.first, key.second, bytes_of_values(type.lanes, values), if_wanted(values)};
  if (terms_ == Terms::game && type.table) {
    const Pose pose = pose_of(record_of(values));
    held.count = pose.count;
    held.rotations = rotations_of(pose);
  } else if (terms_ == Terms::game && type.axes) {
    const Reply decoded = mistaken(op::TransformDecode{*type.axes, held.bytes});
    held.transform = decoded.ok() ? decoded.of<op::TransformDecode>().transform : TransformBits();
  }
  return held;
}

Reply VariantCodec::mistaken(const op::MixedReceive& request) {
  std::vector<GameType> types;
  bool has_poses = false;
  for (const MixedType& listed : request.types) {
    std::optional<Table>& table = types.emplace_back(game_type_of(listed.name, listed.lanes)).table;
    // It has one table at a time, so a second kind of pose is read as any lanes are.
    if (table && (std::exchange(has_poses, true) || !use_table(widths_of(*table)))) table.reset();
  }
  if (!has("index-by-registration"))
    sort_by(types, [&](const GameType& type) { return id_of(type.name); });
  return Receiver(*this, types, std::nullopt)
      .feed<op::MixedReceive::Result>(
          request, [&](MixedStep& step, RecordKey key, const Values& values) {
            step.records.push_back(held_record(key, types[key.second], values));
          });
}

}  // namespace posewire::suite
