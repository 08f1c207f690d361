#pragma once

#include "cases/samples.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {

// A script, written a step at a time. The first tick is 1.
class Script {
 public:
  std::vector<EntityPose> world;

  explicit Script(Widths widths, std::vector<std::string> names = {})
      : request_(op::Send{std::move(widths), std::move(names), {}}) {}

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
      step(last_tick() == 0 ? std::vector<Tick>() : std::vector{last_tick()});
    return *this;
  }
  Script& silence(int steps) {
    for (int i = 0; i < steps; ++i) step();
    return *this;
  }
  void add_to(VectorSet& set, const std::string& name, Rule rule, const char* about) const {
    set.add("snapshot/send/" + name, {rule}, about, request_);
  }

 private:
  Tick last_tick() const { return static_cast<Tick>(request_.steps.size()); }

  op::Send request_;
  Random random_{"sender"};
};

inline const Widths& narrowest() {
  static const Widths widths(kSlots, 4);
  return widths;
}

}  // namespace posewire::suite
