#pragma once

#include <utility>

#include "cases/samples.hpp"
#include "rules/rules.hpp"

namespace posewire::suite {

// A script for a sender, written a step at a time.
class Script {
 public:
  std::vector<EntityPose> world;

  explicit Script(Widths widths, std::vector<std::string> names = {}, Tick first_tick = 1)
      : request_{std::move(widths), std::move(names)}, first_tick_(first_tick) {}

  Script& add(Entity entity) {
    world.push_back({entity, distinct_pose(random_)});
    return *this;
  }
  // Moves the first `slots` slots of every entity.
  Script& move(int slots = 1) {
    for (EntityPose& each : world) {
      for (int slot = 0; slot < slots; ++slot)
        each.pose.packed[slot] = moved(each.pose.packed[slot], random_);
    }
    return *this;
  }
  Script& keep(std::size_t entities) {
    world.resize(entities);
    return *this;
  }
  Script& step(std::vector<Tick> acks = {}) {
    request_.steps.push_back({last_tick() + 1, std::move(acks), world});
    return *this;
  }
  Script& prompt(int steps = 1) {
    for (int i = 0; i < steps; ++i)
      step(request_.steps.empty() ? std::vector<Tick>() : std::vector{last_tick()});
    return *this;
  }
  Script& silence(int steps) {
    for (int i = 0; i < steps; ++i) step();
    return *this;
  }

  Tick last_tick() const { return first_tick_ + static_cast<Tick>(request_.steps.size()) - 1; }
  const op::Send& request() const { return request_; }
  op::Send take() { return std::move(request_); }

  // `cases` is a VectorSet or an EdgeCases.
  void add_to(auto& cases, const std::string& name, Rule rule, const char* about) const {
    cases.add("snapshot/send/" + name, {rule}, about, request_);
  }

 private:
  op::Send request_;
  Tick first_tick_;
  Random random_{"sender"};
};

inline const Widths& narrowest() {
  static const Widths widths(kSlots, 4);
  return widths;
}

}  // namespace posewire::suite
