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

op::Send edited(op::Send script, const ScriptEdit& edit);
// Each snapshot that parses is written afresh, in its shortest spelling; the others stay.
op::Receive edited(op::Receive script, const ScriptEdit& edit);

// The later steps move up, and acknowledgements with them.
op::Send without_steps(op::Send script, std::size_t first, std::size_t count);
op::Receive without_steps(op::Receive script, std::size_t first, std::size_t count);

// In ascending order.
std::vector<Entity> entities_in(const op::Send& script);
std::vector<Entity> entities_in(const op::Receive& script);
std::vector<Tick> ticks_in(const op::Send& script);
std::vector<Tick> ticks_in(const op::Receive& script);

// Whether the protocol allows it to be sent.
bool is_lawful(const Request& request);
// About the bytes that it takes in memory.
std::size_t size_of(const Request& request);
std::size_t size_of(const Reply& reply);

}  // namespace posewire::suite
