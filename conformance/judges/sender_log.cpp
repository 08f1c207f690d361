#include "judges/sender_log.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "posewire/sender.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// Calls records A, B, C in the order in which they appear.
class RecordNames {
 public:
  std::string of(const Record& record) {
    const std::size_t number = numbers_.emplace(record, numbers_.size()).first->second;
    const std::string letter(1, static_cast<char>('A' + number % 26));
    return number < 26 ? letter : letter + std::to_string(number / 26);
  }

 private:
  std::map<Record, std::size_t> numbers_;
};

std::string tell_sent(const SentRecord& sent, const LoggedStep& step, RecordNames& names) {
  std::string text = "sends " + names.of(sent.record);
  if (sent.captured != step.tick) text += fmt::format(" (captured at {})", sent.captured);
  text += sent.baseline ? fmt::format(" as a delta from tick {}", *sent.baseline) : " whole";
  return step.acknowledged ? text : text + " (not acknowledged)";
}

// By how much a delta that SND-4 allows could be longer than the record, with its distance.
int worst_delta_excess(const SenderLog& log, const Table& table, Entity entity) {
  const std::size_t now = log.steps.size() - 1;
  int excess = 0;
  for (std::size_t back = 1; back <= kMaxDistance && back <= now; ++back) {
    const Record* before = log.record_at(now - back, entity);
    if (before == nullptr) continue;
    const Delta delta = make_delta(*before, log.steps[now].world.at(entity));
    const int saved = record_bits(table) - delta_bits(table, delta);
    if (saved > 0) excess = std::max(excess, kDistanceBits - saved);
  }
  return excess;
}

}  // namespace

std::optional<std::size_t> SenderLog::step_at(Tick tick) const {
  if (steps.empty() || tick - steps.front().tick >= steps.size()) return std::nullopt;
  return tick - steps.front().tick;
}

const Record* SenderLog::record_at(std::size_t step, Entity entity) const {
  const auto found = steps[step].world.find(entity);
  return found == steps[step].world.end() ? nullptr : &found->second;
}

bool SenderLog::world_fits_after(std::size_t bits, const Replicator& replicator) const {
  const std::map<Entity, Record>& world = steps.back().world;
  for (const auto& [entity, record] : world)
    bits += 3 + varint_bits(entity) + varint_bits(replicator.wire_index) +
            record_bits(replicator.table);
  if (bits <= kBudgetBits && bits + kDistanceBits * world.size() > kBudgetBits) {
    for (const auto& [entity, record] : world)
      bits += worst_delta_excess(*this, replicator.table, entity);
  }
  return bits <= kBudgetBits;
}

std::vector<std::string> SenderLog::story_of(Entity entity) const {
  constexpr std::size_t kLinesTold = 8;
  const auto found = sent.find(entity);
  const std::vector<SentRecord> records =
      found == sent.end() ? std::vector<SentRecord>() : found->second;
  RecordNames names;
  std::set<Tick> mentioned_at;
  std::vector<std::string> lines;
  std::size_t last_eventful = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const LoggedStep& step = steps[i];
    std::vector<std::string> events;
    for (const Tick tick : step.acks) {
      if (mentioned_at.erase(tick) != 0)
        events.push_back(fmt::format("tick {} is acknowledged", tick));
    }
    const Record* now = record_at(i, entity);
    const Record* before = i == 0 ? nullptr : record_at(i - 1, entity);
    if (now != nullptr && (before == nullptr || *before != *now)) {
      events.push_back("the pose becomes " + names.of(*now));
    }
    if (now == nullptr && before != nullptr) events.emplace_back("the entity goes");
    const std::size_t told = events.size();
    if (step.removals.contains(entity)) events.emplace_back("sends its removal");
    for (const SentRecord& record : records) {
      if (record.step == i) events.push_back(tell_sent(record, step, names));
    }
    if (events.size() > told) mentioned_at.insert(step.tick);
    if (events.empty()) continue;
    if (events.size() == told) events.emplace_back("sends nothing for it");
    lines.push_back(fmt::format("tick {}: {}", step.tick, join(events, "; ")).substr(0, 300));
    last_eventful = i;
  }
  if (last_eventful + 1 < steps.size()) {
    lines.push_back(fmt::format("until tick {}: nothing changes, and nothing is sent for it",
                                steps.back().tick));
  }
  if (lines.size() > kLinesTold) {
    const std::size_t left_out = lines.size() - kLinesTold + 1;
    lines.erase(lines.begin() + 1, lines.begin() + static_cast<std::ptrdiff_t>(left_out));
    lines[0] = fmt::format("({} earlier steps)", left_out);
  }
  return lines;
}

}  // namespace posewire::suite
