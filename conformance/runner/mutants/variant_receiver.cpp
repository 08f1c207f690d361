#include <algorithm>
#include <deque>

#include "mutants/variant_bits.hpp"

namespace posewire::suite {

class VariantCodec::Receiver {
 public:
  Receiver(VariantCodec& codec, Word wire_index)
      : codec_(codec), wire_index_(has("receiver-index-byte") ? wire_index % 256 : wire_index) {
    if (has("starts-at-tick-0")) last_tick_ = 0;
  }

  ReceiveStep receive(const Bytes& bytes) {
    Reader reader(codec_, bytes);
    const Tick tick = reader.read(kTickBits);
    if (reader.failed()) return {StepOutcome::refused};
    const bool stale = is_stale(tick);
    if (stale && has("stale-parsed") && !Receiver(*this).apply(reader, tick))
      return {StepOutcome::refused};
    if (!stale && !apply(reader, tick)) return {StepOutcome::refused};

    applied_ += stale ? 0 : 1;
    if (has("receiver-idle-timeout"))
      std::erase_if(shown_, [&](const auto& each) { return applied_ - each.second.snapshot > 64; });

    ReceiveStep step{stale ? StepOutcome::stale : StepOutcome::applied};
    for (const auto& [entity, shown] : shown_)
      step.poses.push_back({entity, codec_.pose_of(shown.record)});
    return step;
  }

 private:
  struct Arrival {
    Tick captured = 0;
    Record record{};
    std::size_t snapshot = 0;
  };

  bool has(Quirk quirk) const { return codec_.has(quirk); }

  Entity key_of(Entity entity) const {
    return has("receiver-entity-16-bit") ? entity & 0xFFFF : entity;
  }

  bool is_stale(Tick tick) const {
    if (!last_tick_ || (has("last-word-means-no-tick") && last_tick_ == ~Tick{0})) return false;
    if (has("same-tick-applied") && tick == *last_tick_) return false;
    if (has("half-range-is-after") && tick - *last_tick_ == 0x80000000) return false;
    return has("unsigned-ticks") ? tick <= *last_tick_ : !is_after(tick, *last_tick_);
  }

  bool remove(const std::vector<Entity>& removals) {
    return std::all_of(removals.begin(), removals.end(), [&](Entity entity) {
      if (!has("removal-keeps-history")) histories_.erase(entity);
      return shown_.erase(entity) != 0 || !has("unknown-removal-refused");
    });
  }

  bool apply(Reader& reader, Tick tick) {
    last_tick_ = tick;
    std::vector<Entity> removals;
    while (reader.read(1) == 1 && !reader.failed())
      removals.push_back(key_of(reader.read_varint()));
    if (!has("removals-last") && !remove(removals)) return false;
    while (!(has("end-bit-optional") && reader.at_end()) && reader.read(1) == 1) {
      if (!apply_entry(reader, tick) || reader.failed()) return false;
    }
    if (has("removals-last") && !remove(removals)) return false;
    return !reader.failed() && reader.accepts_what_follows();
  }

  bool apply_entry(Reader& reader, Tick tick) {
    const Entity entity = key_of(reader.read_varint());
    if (entity == 0 && has("entity-zero-refused")) return false;
    if (reader.read_varint() != wire_index_ && !has("wire-index-unchecked")) return false;
    const Word age = reader.read(1) == 1 ? reader.read_varint() : 0;
    const Tick captured = has("age-ignored") ? tick : tick - age;
    if (reader.read(1) == 0) {
      keep(entity, {captured, codec_.get_record(reader)});
      return true;
    }
    const Tick wanted =
        (has("distance-from-tick") ? tick : captured) - (reader.read(kDistanceBits) + 1);
    const Delta delta = codec_.get_delta(reader);
    std::optional<Record> baseline;
    for (const Arrival& arrival : histories_[entity]) {
      const Tick apart =
          (arrival.captured ^ wanted) & (has("receiver-tick-16-bit") ? 0xFFFF : ~Tick{0});
      if (apart == 0 && (!baseline || has("newest-repeat"))) baseline = arrival.record;
    }
    if (baseline && has("baseline-is-latest")) baseline = histories_[entity].back().record;
    if (!baseline && !has("missing-baseline-zero")) return has("missing-baseline-skipped");
    const std::optional<Record> record = codec_.rebuilt(baseline.value_or(Record()), delta);
    if (record) keep(entity, {captured, *record});
    return record.has_value();
  }

  void keep(Entity entity, Arrival arrival) {
    if (!shown_.contains(entity) && ((has("receiver-1024-entities") && shown_.size() == 1024) ||
                                     (has("receiver-never-reuses-room") && ++admitted_ > 16'384)))
      return;
    arrival.snapshot = applied_;
    const bool older =
        shown_.contains(entity) && is_after(shown_[entity].captured, arrival.captured);
    if (!older || !has("newest-capture-wins")) shown_[entity] = arrival;

    std::deque<Arrival>& history = histories_[entity];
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
  Word wire_index_;
  std::optional<Tick> last_tick_;
  std::size_t applied_ = 0;
  std::size_t admitted_ = 0;
  std::map<Entity, Arrival> shown_;
  std::map<Entity, std::deque<Arrival>> histories_;
};

Reply VariantCodec::mistaken(const op::Receive& request) {
  const std::optional<Word> wire_index = use_connection(request.widths, request.names);
  if (!wire_index) return op::Receive::Result{{{StepOutcome::refused}}};
  Receiver receiver(*this, *wire_index);
  op::Receive::Result reply;
  for (const Bytes& snapshot : request.snapshots) {
    reply.steps.push_back(receiver.receive(snapshot));
    if (reply.steps.back().outcome == StepOutcome::refused) break;
  }
  return reply;
}

}  // namespace posewire::suite
