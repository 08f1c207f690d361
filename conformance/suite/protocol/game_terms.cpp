// Comparing replies that may give the same thing in different forms.
#include <algorithm>

#include "protocol/message.hpp"

namespace posewire::suite {
namespace {

bool has_game_terms(const auto& /*result*/) { return false; }
bool has_game_terms(const op::Decode::Result& result) { return result.rotations.has_value(); }
template <class T>
bool has_game_terms(const op::Rebuilt<T>& result) {
  return result.values.has_value();
}
bool has_game_terms(const op::Receive::Result& result) {
  for (const ReceiveStep& step : result.steps) {
    for (const HeldPose& each : step.poses) {
      if (each.rotations) return true;
    }
  }
  return false;
}
bool has_game_terms(const op::MixedReceive::Result& result) {
  for (const MixedStep& step : result.steps) {
    for (const HeldRecord& each : step.records) {
      if (each.values || each.transform || each.rotations) return true;
    }
  }
  return false;
}

bool starts_with(const std::optional<Rotations>& all, const Rotations& first) {
  return all && all->size() >= first.size() && std::equal(first.begin(), first.end(), all->begin());
}
bool is_form(const auto& full, const auto& got) {
  if constexpr (requires {
                  got.pose;
                  got.rotations;
                }) {
    if (got.rotations ? !starts_with(full.rotations, *got.rotations) : full.pose != got.pose)
      return false;
    if constexpr (requires { got.bits; }) {
      return full.pose.count == got.pose.count && full.bits == got.bits;
    } else {
      return full.pose.count == got.pose.count && full.entity == got.entity;
    }
  } else {
    return full == got;
  }
}
template <class T>
bool is_form(const op::Rebuilt<T>& full, const op::Rebuilt<T>& got) {
  return full.bits == got.bits &&
         (got.values ? full.values == got.values : full.bytes == got.bytes);
}
bool is_form(const HeldRecord& full, const HeldRecord& got) {
  if (full.key() != got.key()) return false;
  if (got.rotations) return full.count == got.count && starts_with(full.rotations, *got.rotations);
  if (got.transform) return full.transform == got.transform;
  return got.values ? full.values == got.values : full.bytes == got.bytes;
}

bool are_forms(const auto& full, const auto& got) {
  return std::equal(full.begin(), full.end(), got.begin(), got.end(),
                    [](const auto& a, const auto& b) { return is_form(a, b); });
}
bool is_step(const ReceiveStep& full, const ReceiveStep& got) {
  return are_forms(full.poses, got.poses);
}
bool is_step(const MixedStep& full, const MixedStep& got) {
  return are_forms(full.sorted(), got.sorted());
}

// What follows a refusal is partly each receiver's own choice, so it is left out.
bool are_steps(const auto& full, const auto& got) {
  for (std::size_t i = 0; i < full.size() && i < got.size(); ++i) {
    if (full[i].outcome != got[i].outcome || !is_step(full[i], got[i])) return false;
    if (got[i].outcome == StepOutcome::refused) return true;
  }
  return full.size() == got.size();
}

}  // namespace

bool is_in_game_terms(const Reply& reply) {
  return reply.ok() && reply.visit([](const auto& result) { return has_game_terms(result); });
}

bool is_a_form_of(const Reply& full, const Reply& got) {
  if (!full.ok() || !got.ok()) return full.status == got.status;
  return got.visit([&]<class T>(const T& result) {
    if constexpr (requires { result.steps; }) {
      return are_steps(full.result<T>().steps, result.steps);
    } else {
      return is_form(full.result<T>(), result);
    }
  });
}

}  // namespace posewire::suite
