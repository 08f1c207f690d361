#include "diagnosis/story.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/arrival_log.hpp"
#include "cases/relay.hpp"
#include "cases/script_edits.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kItemsTold = 4;
constexpr std::size_t kFirstStepsTold = 3;
constexpr std::size_t kLastStepsTold = 9;

// Of a long list only the first few, and among them always the one about the entity at fault.
class Items {
 public:
  explicit Items(std::optional<Entity> focus = {}) : focus_(focus) {}

  void add(std::optional<Entity> entity, const std::function<std::string()>& text) {
    const bool is_told = told_.size() < (focus_ && entity == focus_ ? 2 * kItemsTold : kItemsTold);
    is_told ? told_.push_back(text()) : void(++untold_);
  }
  bool empty() const { return told_.empty(); }
  std::string text(std::string_view separator) const {
    return join(told_, separator) +
           (untold_ == 0 ? "" : fmt::format("{}and {} more", separator, untold_));
  }

 private:
  std::optional<Entity> focus_;
  std::vector<std::string> told_;
  std::size_t untold_ = 0;
};

std::string tell_body(const GameType& type, const MixedEntry& entry, Tick captured) {
  Items lanes;
  const auto* delta = std::get_if<BaselineChanges>(&entry.body);
  for (std::size_t lane = 0; lane < type.lanes.size(); ++lane) {
    const std::optional<Change> change =
        delta != nullptr ? delta->changes[lane] : Change{std::get<Values>(entry.body)[lane]};
    if (!change || (delta == nullptr && change->field == 0)) continue;
    lanes.add({}, [&] {
      if (change->size == Change::kWhole)
        return fmt::format("{} = {}", type.name_of_lane(lane), change->field);
      return fmt::format("{} {:+}", type.name_of_lane(lane),
                         static_cast<std::int32_t>(apply_change({32, true}, 0, change)));
    });
  }
  if (delta == nullptr)
    return fmt::format("whole ({})", lanes.empty() ? "all 0" : lanes.text(", "));
  return fmt::format("delta from tick {} ({})", captured - delta->distance,
                     lanes.empty() ? "no change" : lanes.text(", "));
}

std::string tell_snapshot(const std::vector<GameType>& types, const Bytes& bytes, bool names_types,
                          std::optional<Entity> focus) {
  const Layout layout = snapshot_layout(
      [&](Word index) { return index < types.size() ? &types[index] : nullptr; }, bytes);
  const MixedSnapshot snapshot = readable_part(layout);
  Items removals(focus);
  for (const Entity entity : snapshot.removals)
    removals.add(entity, [&] { return std::to_string(entity); });
  Items items(focus);
  if (!removals.empty()) items.add({}, [&] { return "removes " + removals.text(", "); });
  for (const MixedEntry& entry : snapshot.entries) {
    items.add(entry.entity, [&] {
      const GameType& type = types[entry.wire_index];
      const Tick captured = capture_tick(snapshot.tick, entry);
      return fmt::format("entity {}{}{} {}", entry.entity,
                         names_types ? ", " + type.name + "," : "",
                         entry.age ? fmt::format(" as of tick {}", captured) : "",
                         tell_body(type, entry, captured));
    });
  }
  std::string text = items.empty() && !layout.stop ? "nothing in it" : items.text("; ");
  if (layout.stop) text += (items.empty() ? "" : "; then ") + describe(*layout.stop);
  if (!layout.stop && has_trailing_data(bytes, layout.bits))
    text += "; then bits that are not zero padding";
  return text;
}

std::string tell_change(const op::Send& request, std::size_t step, const EntityPose& now) {
  for (std::size_t earlier = 0; earlier < step; ++earlier) {
    const std::vector<EntityPose>& poses = request.steps[earlier].poses;
    if (std::find(poses.begin(), poses.end(), now) != poses.end())
      return fmt::format("returns to its pose of step {}", earlier + 1);
  }
  return "changes";
}

template <class T>
std::function<std::string(std::size_t)> teller_of(const T& request, const Exchange& exchange,
                                                  std::optional<Entity> focus) {
  if constexpr (std::is_same_v<T, op::Send>) {
    return [&, focus,
            types = in_wire_order(as_mixed({request.widths, request.names}).types)](std::size_t i) {
      const SendStep& step = request.steps[i];
      std::map<Entity, Pose> before;
      for (const EntityPose& each : i > 0 ? request.steps[i - 1].poses : std::vector<EntityPose>())
        before[each.entity] = each.pose;
      Items acks;
      for (const Tick tick : step.acks) acks.add({}, [&] { return std::to_string(tick); });
      Items events(focus);
      if (!acks.empty()) events.add({}, [&] { return "acknowledged: " + acks.text(", "); });
      for (const EntityPose& each : step.poses) {
        const auto was = before.extract(each.entity);
        if (!was || was.mapped() != each.pose)
          events.add(each.entity, [&] {
            return fmt::format("entity {} {}", each.entity,
                               was ? tell_change(request, i, each) : "comes");
          });
      }
      for (const auto& gone : before)
        events.add(gone.first, [&] { return fmt::format("entity {} goes", gone.first); });
      std::string told = events.empty() ? "nothing happens" : events.text("; ");
      if (!exchange.reply.ok() || miscount(request, exchange.reply)) return told;
      const std::optional<Bytes>& sent = exchange.reply.of<T>().snapshots[i];
      return told + "  -> sends " +
             (sent ? tell_snapshot(types, *sent, false, focus) : "no snapshot");
    };
  } else if constexpr (requires { request.snapshots; }) {
    std::vector<MixedType> listed;
    if constexpr (requires { request.types; })
      listed = request.types;
    else
      listed = as_mixed({request.widths, request.names}).types;
    return [&, focus, types = in_wire_order(listed)](std::size_t i) {
      const auto outcome = [&](const Reply& reply) -> std::string_view {
        return reply.ok() && i < reply.of<T>().steps.size()
                   ? name_of(reply.of<T>().steps[i].outcome)
                   : "not fed";
      };
      const bool agrees =
          !exchange.reply.ok() || outcome(exchange.reply) == outcome(exchange.expected);
      return fmt::format(
          "{}  -> {}{}",
          tell_snapshot(types, request.snapshots[i], T::kAbout.part == "mixed", focus),
          outcome(exchange.expected),
          agrees ? "" : fmt::format(", but yours: {}", outcome(exchange.reply)));
    };
  } else {
    return {};
  }
}

}  // namespace

std::vector<std::string> story_of(const Exchange& exchange, const Message& message) {
  if (!is_script(exchange.request)) return {};
  const std::vector<Tick> ticks = ticks_in(exchange.request);
  const std::size_t steps = message.step ? std::min(*message.step + 1, ticks.size()) : ticks.size();
  const auto tell = exchange.request.visit(
      [&](const auto& request) { return teller_of(request, exchange, message.entity); });
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < steps; ++i) {
    if (i == kFirstStepsTold && steps - i > kLastStepsTold + 1) {
      lines.push_back(fmt::format("   ({} more steps)", steps - i - kLastStepsTold));
      i = steps - kLastStepsTold;
    }
    lines.push_back(fmt::format("{} {} {}, tick {}: {}", i == message.step ? ">>" : "  ",
                                exchange.request.op() == Op("send") ? "step" : "snapshot", i + 1,
                                ticks[i], tell(i)));
  }
  return lines;
}

}  // namespace posewire::suite
