// The properties that every operation gets from its knobs.
#include "knobs/edge_requests.hpp"
#include "properties/property.hpp"

namespace posewire::suite {
namespace {

// Each trial has a share of them, so that --cases below the default makes a check quicker.
constexpr int kCasesForAShare = 10;
constexpr std::uint64_t kShares = kDefaultCases / kCasesForAShare;

void edges(Draw& draw, Probe& probe) {
  if (draw.trial >= kShares) return;
  for (const Request& request : edge_requests(probe.property().ops[0], draw.trial, kShares))
    probe.ask_or_refuse(request);
}

void related(Draw& draw, Probe& probe) {
  const Op op = probe.property().ops[0];
  std::vector<const Property*> sources;
  for (const Property& each : all_properties()) {
    if (!each.promise && each.rarity > 0 && each.trait == Property::Trait::none &&
        each.ops == std::vector{op})
      sources.push_back(&each);
  }
  const Property& source = *sources.at(draw.between(0, static_cast<int>(sources.size()) - 1));
  Random random(draw.word());
  for (const Request& request :
       drawn_requests(source, draw, static_cast<int>(probe.budget_bits() / 8)))
    probe.ask_or_refuse(with_related_values(request, random));
}

}  // namespace

std::vector<Property> knob_properties() {
  std::vector<Property> properties;
  const auto add = [&](const char* name, Op op, void (*run)(Draw&, Probe&), int rarity) {
    properties.push_back({fmt::format("{}/{}", name, op.name()),
                          part_of(op).value(),
                          {},
                          {op},
                          run,
                          rarity,
                          Property::Trait::not_for_fuzzers});
  };
  for (const Op op : Op::all()) {
    if (part_of(op)) add("edges", op, edges, kCasesForAShare);
  }
  for (const Op op :
       {Op("lanes_encode"), Op("lanes_decode"), Op("transform_encode"), Op("transform_decode")})
    add("related", op, related, 1);
  for (const Op op : {Op("pack"), Op("delta_encode"), Op("delta_decode"), Op("apply"),
                      Op("receive"), Op("mixed_receive")})
    add("related", op, related, 4);
  add("related", "send", related, 20);
  return properties;
}

}  // namespace posewire::suite
