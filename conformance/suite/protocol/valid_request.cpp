#include "protocol/valid_request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "protocol/sweep.hpp"
#include "support/error.hpp"

namespace posewire::suite {
namespace {

void require_table(const Widths& widths) {
  const Result<Table> table = Table::For(widths);
  if (!table) {
    throw InputError(fmt::format("`widths` is no table ({}: {}); only `table` takes such a list",
                                 table.error().field, table.error().reason));
  }
}

void require_connection(const auto& request, std::size_t steps) {
  require_table(request.widths);
  if (!registry_of(connection_types(request.widths, request.names)))
    throw InputError("`names` and the pose replicator must all have different ids");
  if (steps > kMaxScriptSteps)
    throw InputError(fmt::format("more steps than the limit of {}", kMaxScriptSteps));
}

void require_between(std::string_view key, std::int64_t value, std::int64_t least,
                     std::int64_t most) {
  if (value >= least && value <= most) return;
  throw InputError(
      fmt::format("`{}` must be an integer from {} to {}, but is {}", key, least, most, value));
}

void require_fields(const auto& request) {
  if constexpr (requires { request.widths; }) require_table(request.widths);
}

void require_fields(const op::Table& /*any*/) {}

void require_fields(const op::Manifest& request) {
  for (const TypeEntry& type : request.types) require_table(type.widths.value_or(Widths()));
}

void require_fields(const op::Receive& request) {
  require_connection(request, request.snapshots.size());
}

void require_fields(const op::Send& request) {
  const std::vector<SendStep>& steps = request.steps;
  require_connection(request, steps.size());
  require_between("budget", request.budget.value_or(kDefaultBudget), kLeastBudget, kMostBudget);
  std::unordered_map<Entity, std::size_t> last_seen;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto fail = [&](const std::string& cause) {
      throw InputError(fmt::format("step {}: {}", i, cause));
    };
    if (i > 0 && steps[i].tick != steps[i - 1].tick + 1) fail("its tick is not one after the last");
    for (const EntityPose& each : steps[i].poses) {
      if (each.entity == 0) fail("entities must be above 0");
      const auto [seen, is_new] = last_seen.emplace(each.entity, i);
      if (is_new) continue;
      if (seen->second == i) fail(fmt::format("entity {} is twice", each.entity));
      if (++seen->second != i)
        fail(fmt::format("entity {} has gone and may not return", each.entity));
    }
  }
}

void require_fields(const op::MixedReceive& request) {
  if (lanes_by_index(request.types).size() != request.types.size())
    throw InputError("`types` must all have different ids");
  if (request.snapshots.size() > kMaxScriptSteps)
    throw InputError(fmt::format("more steps than the limit of {}", kMaxScriptSteps));
}

void require_fields(const op::Sweep& sweep) {
  if (sweep.has_width()) require_between("width", sweep.width, Width::MinBits, Width::MaxBits);
  const std::int64_t inputs_left = (std::int64_t{1} << 32) - sweep.start;
  require_between("count", sweep.count, 0, std::min<std::int64_t>(kMaxSweepCount, inputs_left));
}

}  // namespace

void require_valid(const Request& request) {
  request.visit([](const auto& asked) { require_fields(asked); });
}

}  // namespace posewire::suite
