#include <algorithm>
#include <cstring>
#include <set>

#include "mutants/variant_bits.hpp"

namespace posewire::suite {

class VariantCodec::Sender {
 public:
  Sender(VariantCodec& codec, Word wire_index, std::size_t budget)
      : codec_(codec),
        budget_(budget),
        wire_index_(has("sender-wire-index-zero") ? 0 : wire_index) {}

  void acknowledge(Tick tick) {
    const auto found = removals_listed_.find(tick);
    if (found == removals_listed_.end()) return;
    for (const Entity entity : found->second) owed_.erase(entity);
    if (has("sender-any-ack-clears-removals") ||
        (has("sender-drops-unlisted-removals") && !found->second.empty())) {
      std::erase_if(owed_, [&](const auto& entry) {
        return has("sender-any-ack-clears-removals") || !is_after(entry.second, tick);
      });
    }
    const bool cumulative = has("sender-cumulative-acks");
    for (auto& [entity, history] : sent_) {
      for (auto sent = history.rbegin();
           sent != history.rend() && (cumulative || !is_after(tick, sent->tick)); ++sent)
        sent->acknowledged = sent->acknowledged || !is_after(sent->tick, tick);
    }
  }

  std::optional<Bytes> send(const SendStep& step) {
    tick_ = step.tick;
    uncounted_ = 0;
    const std::map<Entity, Record> world = capture(step);
    Writer writer(codec_);
    writer.write(tick_, kTickBits);
    const std::vector<Entity> listed = put_removals(writer, world);
    writer.write(0, 1);

    const bool is_crowded = whole_entries(world.size()) > budget_;
    std::vector<std::pair<Word, Entity>> waiting;  // longest first
    for (const auto& [entity, record] : world) {
      const bool tracked = sent_.contains(key_of(entity));
      if (!tracked && has("sender-1024-entities") && sent_.size() >= 1024) continue;
      if (!is_due(key_of(entity), record) && !(has("sender-starves-tail") && is_crowded)) continue;
      const bool in_turn =
          tracked && !has("sender-starts-from-the-top") && !has("sender-starves-tail");
      waiting.emplace_back(in_turn ? ~(tick_ - sent_[key_of(entity)].back().tick) : 0, entity);
    }
    if (has("sender-silent-on-overflow") && writer.size() + whole_entries(waiting.size()) > budget_)
      waiting.clear();
    std::sort(waiting.begin(), waiting.end());
    if (has("sender-starves-tail") && is_crowded)
      waiting.resize(std::min(waiting.size(), budget_ / whole_entries(1)));
    const std::size_t empty_size = writer.size();
    // Twice only where that cannot crowd another entity out.
    const int copies = has("sender-forgets-repeats") && world.size() <= 4 ? 2 : 1;
    for (const auto& [wait, entity] : waiting) {
      for (int copy = 0; copy < copies; ++copy)
        put_entry_if_it_fits(writer, entity, world.at(entity));
    }
    if (listed.empty() && writer.size() == empty_size) return std::nullopt;
    writer.write(0, 1);
    removals_listed_[tick_] = listed;
    return writer.bytes();
  }

 private:
  struct Sent {
    Entity entity = 0;
    Tick tick = 0;
    Record record{};
    bool acknowledged = false;
    bool held_back = false;
  };

  bool has(Quirk quirk) const { return codec_.has(quirk); }

  Entity key_of(Entity entity) const {
    return has("sender-entity-16-bit") ? entity & 0xFFFF : entity;
  }
  std::size_t whole_entries(std::size_t count) const { return count * (19 + codec_.record_size()); }

  std::map<Entity, Record> capture(const SendStep& step) {
    std::map<Entity, Record> world;
    for (const EntityPose& each : step.poses) world[each.entity] = codec_.lanes_of(each.pose);
    if (!has("sender-previous-pose")) return world;
    std::map<Entity, Record> lagging = world;
    for (auto& [entity, record] : lagging) {
      if (previous_world_.contains(entity)) record = previous_world_[entity];
    }
    previous_world_ = world;
    return lagging;
  }

  std::vector<Entity> put_removals(Writer& writer, const std::map<Entity, Record>& world) {
    std::erase_if(sent_, [&](const auto& entry) {
      const Entity entity = entry.second.back().entity;
      if (!world.contains(entity)) owed_[entity] = tick_;
      return !world.contains(entity);
    });
    std::vector<Entity> listed;
    for (const auto& [entity, since] : owed_) {
      if (writer.size() + 1 + varint_bits(entity) + 2 > budget_) break;
      if (has("sender-256-removals") && listed.size() == 256) break;
      writer.write(1, 1);
      writer.write_varint(entity);
      listed.push_back(entity);
    }
    for (const Entity entity : listed) {
      if (has("sender-removes-once")) owed_.erase(entity);
    }
    return listed;
  }

  Bytes bytes_of(const Record& record) {
    Writer writer(codec_);
    codec_.put_record(writer, record);
    return writer.bytes();
  }

  bool looks_the_same(const Record& a, const Record& b) {
    if (has("sender-compares-whole-bytes"))
      return std::memcmp(bytes_of(a).data(), bytes_of(b).data(), codec_.record_size() / 8) == 0;
    if (has("sender-ignores-count")) return std::equal(a.begin() + 1, a.end(), b.begin() + 1);
    if (a == b || !has("sender-compares-hashes")) return a == b;
    const auto hash = [&](const Record& record) {
      const Bytes bytes = bytes_of(record);
      return codec_.hash({bytes.begin(), bytes.end()});
    };
    return hash(a) == hash(b);
  }

  bool is_due(Entity entity, const Record& record) {
    if (!sent_.contains(entity)) return !has("sender-starts-from-zeros") || record != Record{};
    if (has("sender-resends-unchanged")) return true;
    const std::vector<Sent>& history = sent_[entity];
    if (has("sender-gives-up") && history.size() > 500 && history.end()[-500].record == record)
      return false;
    const auto once_held = [&](const Sent& sent) {
      return sent.acknowledged && sent.record == record;
    };
    if (has("sender-old-pose-once") && history.back().record == record &&
        std::any_of(history.begin(), history.end(), once_held))
      return false;
    for (auto sent = history.rbegin(); sent != history.rend(); ++sent) {
      const bool same = looks_the_same(sent->record, record);
      if (sent->acknowledged) return !same;
      if (!same && !has("sender-trusts-old-ack")) break;
    }
    if (!looks_the_same(history.back().record, record)) return true;
    return !has("sender-never-resends") &&
           (!has("sender-resends-every-21") || tick_ - history.back().tick >= 21);
  }

  Delta difference(const Record& baseline, const Record& record) {
    Delta delta = codec_.difference(baseline, record);
    if (has("sender-flags-count")) delta[0] = record[0];
    return delta;
  }

  const Sent* choose_baseline(Entity entity, const Record& record) {
    if (!sent_.contains(entity) || has("sender-never-delta")) return nullptr;
    const std::vector<Sent>& history = sent_[entity];
    const Word reach = has("sender-distance-17") ? kMaxDistance + 1 : kMaxDistance;
    const Word mask = has("sender-distance-byte") ? 0xFF : ~Word{0};
    for (auto sent = history.rbegin();
         sent != history.rend() && ((tick_ - sent->tick) & mask) <= reach; ++sent) {
      if (sent->tick == tick_ || sent->held_back ||
          !(sent->acknowledged || has("sender-unacknowledged-baseline")))
        continue;
      Writer trial(codec_);
      codec_.put_delta(trial, difference(sent->record, record));
      int cost = static_cast<int>(trial.size());
      if (has("sender-counts-distance-bits")) cost += kDistanceBits;
      if (has("sender-delta-when-equal")) --cost;
      if (cost < codec_.record_size() || has("sender-always-delta")) return &*sent;
    }
    return nullptr;
  }

  void put_entry(Writer& writer, Entity entity, const Record& record, const Sent* baseline) {
    writer.write(1, 1);
    writer.write_varint(entity);
    writer.write_varint(wire_index_);
    writer.write(0, 1);
    writer.write(baseline == nullptr ? 0 : 1, 1);
    if (baseline == nullptr) {
      codec_.put_record(writer, record);
    } else {
      writer.write((tick_ - baseline->tick - 1) & 15, kDistanceBits);
      codec_.put_delta(writer, difference(baseline->record, record));
    }
  }

  void put_entry_if_it_fits(Writer& writer, Entity entity, const Record& record) {
    const std::size_t budget = budget_ + uncounted_ + (has("sender-budget-9609") ? 9 : 0);
    const bool hides = has("sender-ack-hides-held-back");
    if (writer.size() + kLanes > budget && !hides && !has("sender-over-budget")) return;
    const Sent* baseline = choose_baseline(key_of(entity), record);
    Writer trial(codec_);
    put_entry(trial, entity, record, baseline);
    const std::size_t missed =
        has("sender-varint-edge") && varint_bits(entity) > varint_bits(entity - 1) ? 8 : 0;
    const bool fits =
        writer.size() + (has("sender-over-budget") ? 0 : trial.size()) + 1 <= budget + missed;
    if (fits) put_entry(writer, entity, record, baseline);
    uncounted_ += fits ? missed : 0;
    if (fits || hides) sent_[key_of(entity)].push_back({entity, tick_, record, false, !fits});
  }

  VariantCodec& codec_;
  std::size_t budget_;
  Word wire_index_;
  Tick tick_ = 0;
  std::size_t uncounted_ = 0;
  std::map<Entity, std::vector<Sent>> sent_;
  std::map<Entity, Tick> owed_;  // removals, and when each entity went
  std::map<Tick, std::vector<Entity>> removals_listed_;
  std::map<Entity, Record> previous_world_;
};

Reply VariantCodec::mistaken(const op::Send& request) {
  const std::optional<Word> wire_index = use_connection(request.widths, request.names);
  if (!wire_index) return Reply(Status::refused, "bad table");
  Sender sender(*this, *wire_index, request.budget_bits());
  op::Send::Result reply;
  for (const SendStep& step : request.steps) {
    for (const Tick tick : step.acks) sender.acknowledge(tick);
    reply.snapshots.push_back(sender.send(step));
  }
  return reply;
}

}  // namespace posewire::suite
