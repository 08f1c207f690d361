// Changes to a script for a sender or a receiver that leave it a script of the same kind.
#pragma once

#include <functional>
#include <optional>

#include "protocol/message.hpp"

namespace posewire::suite {

struct ScriptEdit {
  Tick tick_shift = 0;
  // Nothing leaves the entity out.
  std::function<std::optional<Entity>(Entity)> renumber = [](Entity entity) { return entity; };
  std::optional<Widths> widths;
  std::optional<std::vector<std::string>> names;
};

bool is_script(const Request& request);
// A mixed receiver's script keeps its types.
Request edited(const Request& script, const ScriptEdit& edit);
// The later steps move up, and acknowledgements with them.
Request without_steps(const Request& script, std::size_t first, std::size_t count);

// In ascending order.
std::vector<Entity> entities_in(const Request& script);
// One for each step; 0 for a snapshot that is too short to hold one.
std::vector<Tick> ticks_in(const Request& script);

// Whether the protocol allows it to be sent.
bool is_lawful(const Request& request);
// About the bytes that it takes in memory.
std::size_t size_of(const Request& request);
std::size_t size_of(const Reply& reply);

}  // namespace posewire::suite
