#include "cases/script_edits.hpp"

#include <algorithm>
#include <set>
#include <type_traits>

#include "protocol/valid_request.hpp"
#include "support/error.hpp"

namespace posewire::suite {
namespace {

Result<Snapshot> parsed(const Bytes& bytes, const Replicator& replicator) {
  BitReader reader(bytes);
  return read_snapshot(reader, replicator);
}

template <class T>
std::size_t bytes_in(const T& value) {
  std::size_t size = 0;
  if constexpr (std::is_trivially_copyable_v<T>) {
    size = sizeof value;
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& item : value) size += bytes_in(item);
  } else if constexpr (requires { *value; }) {
    size = value ? bytes_in(*value) : 0;
  } else {
    T::fields(value, [&](std::string_view /*key*/, const auto& field) { size += bytes_in(field); });
  }
  return size;
}

}  // namespace

op::Send edited(op::Send script, const ScriptEdit& edit) {
  script.widths = edit.widths.value_or(script.widths);
  script.names = edit.names.value_or(script.names);
  for (SendStep& step : script.steps) {
    step.tick += edit.tick_shift;
    for (Tick& tick : step.acks) tick += edit.tick_shift;
    for (EntityPose& each : step.poses) each.entity = edit.renumber(each.entity).value_or(0);
    std::erase_if(step.poses, [](const EntityPose& each) { return each.entity == 0; });
  }
  return script;
}

op::Receive edited(op::Receive script, const ScriptEdit& edit) {
  const Replicator before = replicator_of(script.widths, script.names);
  script.widths = edit.widths.value_or(script.widths);
  script.names = edit.names.value_or(script.names);
  if (!is_lawful(op::Receive{script.widths, script.names})) return script;
  const Replicator after = replicator_of(script.widths, script.names);
  for (Bytes& bytes : script.snapshots) {
    const Result<Snapshot> old = parsed(bytes, before);
    if (!old) continue;
    Snapshot snapshot{old->tick + edit.tick_shift};
    for (const Entity entity : old->removals) {
      if (const std::optional<Entity> kept = edit.renumber(entity))
        snapshot.removals.push_back(*kept);
    }
    for (const SnapshotRecord& record : old->records) {
      if (const std::optional<Entity> kept = edit.renumber(record.entity))
        snapshot.records.emplace_back(record).entity = *kept;
    }
    BitWriter writer;
    write_snapshot(writer, after, snapshot);
    bytes = writer.bytes();
  }
  return script;
}

op::Send without_steps(op::Send script, std::size_t first, std::size_t count) {
  std::vector<SendStep>& steps = script.steps;
  const Tick start = steps[0].tick;
  const auto move_up = [&](Tick& tick) {
    tick -= tick - start >= first + count ? static_cast<Tick>(count) : 0;
  };
  const auto cut = steps.begin() + static_cast<std::ptrdiff_t>(first);
  // What the first step that goes was told, the next one is.
  if (first + count < steps.size())
    steps[first + count].acks.insert(steps[first + count].acks.end(), cut->acks.begin(),
                                     cut->acks.end());
  steps.erase(cut, cut + static_cast<std::ptrdiff_t>(count));
  for (SendStep& step : steps) {
    std::erase_if(step.acks,
                  [&](Tick tick) { return tick - start - static_cast<Tick>(first) < count; });
    move_up(step.tick);
    std::for_each(step.acks.begin(), step.acks.end(), move_up);
  }
  return script;
}

op::Receive without_steps(op::Receive script, std::size_t first, std::size_t count) {
  const auto cut = script.snapshots.begin() + static_cast<std::ptrdiff_t>(first);
  script.snapshots.erase(cut, cut + static_cast<std::ptrdiff_t>(count));
  return script;
}

std::vector<Entity> entities_in(const op::Send& script) {
  std::set<Entity> entities;
  for (const SendStep& step : script.steps) {
    for (const EntityPose& each : step.poses) entities.insert(each.entity);
  }
  return {entities.begin(), entities.end()};
}

std::vector<Entity> entities_in(const op::Receive& script) {
  const Replicator replicator = replicator_of(script.widths, script.names);
  std::set<Entity> entities;
  for (const Bytes& bytes : script.snapshots) {
    const Result<Snapshot> snapshot = parsed(bytes, replicator);
    if (!snapshot) continue;
    entities.insert(snapshot->removals.begin(), snapshot->removals.end());
    for (const SnapshotRecord& record : snapshot->records) entities.insert(record.entity);
  }
  return {entities.begin(), entities.end()};
}

std::vector<Tick> ticks_in(const op::Send& script) {
  std::vector<Tick> ticks;
  ticks.reserve(script.steps.size());
  for (const SendStep& step : script.steps) ticks.push_back(step.tick);
  return ticks;
}

std::vector<Tick> ticks_in(const op::Receive& script) {
  std::vector<Tick> ticks;
  for (const Bytes& bytes : script.snapshots) {
    if (const Result<Word> tick = BitReader(bytes).read(kTickBits, "tick")) ticks.push_back(*tick);
  }
  return ticks;
}

bool is_lawful(const Request& request) {
  try {
    require_valid(request);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::size_t size_of(const Request& request) {
  return request.visit([](const auto& fields) { return bytes_in(fields); });
}

std::size_t size_of(const Reply& reply) {
  return reply.ok() ? reply.visit([](const auto& fields) { return bytes_in(fields); }) : 0;
}

}  // namespace posewire::suite
