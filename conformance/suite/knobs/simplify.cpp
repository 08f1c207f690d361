#include "knobs/simplify.hpp"

#include <algorithm>
#include <set>

#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {

Request simplified(const Request& request, const std::function<bool(const Request&)>& still_fails,
                   std::size_t& allowance) {
  Request best = request;
  // A knob that goes, or an entity with another number, renames others. So there are several
  // passes, and each takes only one kind.
  const auto make_plain = [&](const std::function<bool(const Knob&)>& is_wanted) {
    const Request start = best;
    std::vector<Knob> left = allowance > 0 ? knobs_of(start) : std::vector<Knob>();
    std::erase_if(left, [&](const Knob& knob) {
      return !is_wanted(knob) || !knob.quantity->plain ||
             std::clamp(*knob.quantity->plain, knob.least, knob.most) == knob.value;
    });
    std::set<decltype(Knob().key())> plain;
    return ListShrinker{
        .size = [&] { return left.size(); },
        .drop =
            [&](std::size_t first, std::size_t count) {
              auto more = plain;
              for (const Knob& knob : std::span(left).subspan(first, count))
                more.insert(knob.key());
              const Request candidate = turned(start, [&](const Knob& knob) {
                return more.contains(knob.key()) ? knob.quantity->plain.value() : knob.value;
              });
              allowance -= std::min(allowance, 4 * size_of(candidate) + kCostOfAsking);
              if (request_json(candidate) == request_json(best) || !is_lawful(candidate) ||
                  !still_fails(candidate))
                return false;
              best = candidate;
              plain = std::move(more);
              erase_run(left, first, count);
              return true;
            },
        .may_go_on = [&] { return allowance > 0; },
        .gives_up_early = left.size() > 64 && left[0].quantity->scale == Scale::presence}
        .run();
  };
  const auto is_structure = [](const Knob& knob) {
    return knob.quantity->scale == Scale::presence;
  };
  const auto is_a_value = [&](const Knob& knob) {
    return !is_structure(knob) && knob.quantity != Quantity("entity");
  };
  make_plain([](const Knob& knob) { return knob.quantity == Quantity("entity"); });
  make_plain([](const Knob& knob) { return knob.quantity == Quantity("name"); });
  make_plain([](const Knob& knob) { return knob.quantity == Quantity("spelling"); });
  make_plain(is_a_value);
  if (make_plain(is_structure)) make_plain(is_a_value);
  return best;
}

}  // namespace posewire::suite
