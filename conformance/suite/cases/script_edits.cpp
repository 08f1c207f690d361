#include "cases/script_edits.hpp"

#include <algorithm>
#include <set>
#include <type_traits>

#include "cases/receiver_script.hpp"
#include "cases/shrink.hpp"
#include "protocol/valid_request.hpp"
#include "support/error.hpp"

namespace posewire::suite {
namespace {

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

op::Send sender_edited(op::Send script, const ScriptEdit& edit) {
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

op::Send sender_without_steps(op::Send script, std::size_t first, std::size_t count) {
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

}  // namespace

bool is_script(const Request& request) {
  const Op op = request.op();
  return op == Op("send") || op == Op("receive") || op == Op("mixed_receive");
}

Request edited(const Request& request, const ScriptEdit& edit) {
  std::optional<ReceiverScript> script = ReceiverScript::of(request);
  if (!script) return sender_edited(*request.as<op::Send>(), edit);
  if (const auto* poses = request.as<op::Receive>()) {
    script->poses_alone = edit.widths.value_or(poses->widths);
    script->types = as_mixed({*script->poses_alone, edit.names.value_or(poses->names)}).types;
  }
  for (MixedSnapshot* snapshot : script->snapshots()) {
    snapshot->tick += edit.tick_shift;
    std::erase_if(snapshot->removals, [&](Entity entity) { return !edit.renumber(entity); });
    for (Entity& entity : snapshot->removals) entity = edit.renumber(entity).value();
    std::erase_if(snapshot->entries,
                  [&](const MixedEntry& entry) { return !edit.renumber(entry.entity); });
    for (MixedEntry& entry : snapshot->entries) entry.entity = edit.renumber(entry.entity).value();
  }
  return script->request();
}

Request without_steps(const Request& script, std::size_t first, std::size_t count) {
  if (const auto* send = script.as<op::Send>()) return sender_without_steps(*send, first, count);
  return script.visit([&]<class T>(const T& fields) -> Request {
    if constexpr (requires { fields.snapshots; }) {
      T fewer = fields;
      erase_run(fewer.snapshots, first, count);
      return fewer;
    }
    return script;
  });
}

std::vector<Entity> entities_in(const Request& request) {
  std::set<Entity> entities;
  if (std::optional<ReceiverScript> script = ReceiverScript::of(request)) {
    for (const MixedSnapshot* snapshot : script->snapshots()) {
      entities.insert(snapshot->removals.begin(), snapshot->removals.end());
      for (const MixedEntry& entry : snapshot->entries) entities.insert(entry.entity);
    }
  } else {
    for (const SendStep& step : request.as<op::Send>()->steps) {
      for (const EntityPose& each : step.poses) entities.insert(each.entity);
    }
  }
  return {entities.begin(), entities.end()};
}

std::vector<Tick> ticks_in(const Request& script) {
  std::vector<Tick> ticks;
  script.visit([&](const auto& fields) {
    if constexpr (requires { fields.snapshots; }) {
      for (const Bytes& bytes : fields.snapshots)
        ticks.push_back(bytes.size() < 4 ? 0 : *BitReader(bytes).read(kTickBits, "tick"));
    } else if constexpr (requires { fields.steps; }) {
      for (const SendStep& step : fields.steps) ticks.push_back(step.tick);
    }
  });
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
