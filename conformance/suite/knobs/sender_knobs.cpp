#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/script_edits.hpp"
#include "knobs/walker.hpp"

namespace posewire::suite {
namespace {

// The steps that come or go are in the middle. In those that come, the world rests.
void walk_steps(KnobWalker& walker, op::Send& request) {
  std::vector<SendStep>& steps = request.steps;
  const std::int64_t more = walker.offer("number of steps", std::ssize(steps)) - std::ssize(steps);
  if (more < 0) request = *without_steps(request, (steps.size() + more) / 2, -more).as<op::Send>();
  if (more <= 0) return;
  const std::size_t middle = (steps.size() + 1) / 2;
  const Tick first = steps[0].tick;
  for (SendStep& step : std::span(steps).subspan(middle)) {
    step.tick += static_cast<Tick>(more);
    for (Tick& tick : step.acks) tick += tick - first + 1 >= middle ? static_cast<Tick>(more) : 0;
  }
  std::vector<SendStep> rest(more, steps[middle - 1]);
  for (Tick i = 0; i < rest.size(); ++i) {
    rest[i].tick += i + 1;
    for (Tick& tick : rest[i].acks) tick += i + 1;
  }
  steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(middle), rest.begin(), rest.end());
}

void walk_world(KnobWalker& walker, op::Send& request) {
  const std::vector<Entity> old = entities_in(request);
  if (old.empty()) return;
  EntityPlan plan = walk_entities(walker, old, 1);
  for (SendStep& step : request.steps) {
    std::vector<EntityPose> poses;
    for (const EntityPose& each : step.poses) {
      for (const auto& [entity, item] : plan[each.entity]) poses.push_back({entity, each.pose});
    }
    step.poses = std::move(poses);
  }
  const std::map<Entity, int> items = items_in(plan);
  // A pose that stays as it was follows the one before.
  std::map<Entity, std::pair<Pose, Pose>> last;
  for (std::size_t i = 0; i < request.steps.size(); ++i) {
    for (EntityPose& each : request.steps[i].poses) {
      const auto [entry, is_new] = last.try_emplace(each.entity);
      auto& [was, is] = entry->second;
      if (is_new || each.pose != was) {
        const KnobWalker::Within here =
            walker.at(fmt::format("step {}, entity {}", i + 1, each.entity), items.at(each.entity));
        const KnobWalker::Within role = walker.as(is_new ? "" : "new");
        was = each.pose;
        const auto is_kept = [&] {
          const KnobWalker::Within there = walker.at("its change");
          return walker.is_kept();
        };
        if (is_new || is_kept()) walker.pose(is = each.pose);
      }
      each.pose = is;
    }
  }
}

void walk_acknowledgements(KnobWalker& walker, SendStep& step, bool is_last) {
  if (is_last) walker.length("number of acknowledgements", step.acks, step.tick - 1);
  std::vector<Tick> kept;
  for (std::size_t i = 0; i < step.acks.size(); ++i) {
    const KnobWalker::Within here = walker.at(fmt::format("acknowledgement {}", i + 1));
    if (!walker.is_kept()) continue;
    kept.push_back(step.tick - static_cast<Tick>(walker.offer("delay of an acknowledgement",
                                                              step.tick - step.acks[i])));
  }
  step.acks = kept;
}

}  // namespace

void walk_sender(KnobWalker& walker, op::Send& request) {
  std::vector<std::string>& names = request.names;
  const auto types =
      static_cast<std::size_t>(walker.offer("number of types", std::ssize(names) + 1, 1));
  names.resize(std::min(names.size(), types - 1));
  for (std::string& name : spare_names(types - 1 - names.size(), names))
    names.push_back(std::move(name));
  if (request.steps.empty()) return walker.table(request.widths);
  walk_steps(walker, request);
  walker.table(request.widths);
  const Tick first = request.steps[0].tick;
  const auto shift = static_cast<Tick>(walker.offer("first tick", first)) - first;
  request = *edited(request, {.tick_shift = shift}).as<op::Send>();
  walk_world(walker, request);
  std::vector<std::size_t> dropped;
  for (std::size_t i = 0; i < request.steps.size(); ++i) {
    const KnobWalker::Within here = walker.at(fmt::format("step {}", i + 1));
    if (!walker.is_kept()) dropped.insert(dropped.begin(), i);
    walk_acknowledgements(walker, request.steps[i], i + 1 == request.steps.size());
  }
  for (const std::size_t step : dropped) request = *without_steps(request, step, 1).as<op::Send>();
}

}  // namespace posewire::suite
