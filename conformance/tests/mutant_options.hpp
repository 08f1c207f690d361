// Which options leave a mutant's fault a way to show, and whether a check under them finds it.
#pragma once

#include <algorithm>

#include "judges/judge.hpp"
#include "mutants/variant_codec.hpp"
#include "protocol/to_json.hpp"
#include "run/check.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {

struct OptionsTried {
  std::string name;
  Level level = Level::exact;
  Role role = Role::both;
  std::optional<std::string> table;
  std::optional<Op> hook;  // the codec offers only this, and answers in floats
  int budget = kDefaultBudget;
  std::uint64_t seed = kDefaultSeed;
  int shards = 1;
  // Mutants or rules whose fault cannot show under them, though their operations are asked.
  std::vector<std::string> out_of_reach;
};

inline std::vector<OptionsTried> options_tried() {
  const std::string every_width = "10,9,8,7,6,5,4,4,5,6,7,8,9,10,7x10";
  return {{.name = "budget 128", .budget = 128},
          {.name = "budget 4096", .budget = 4096},
          {.name = "wire", .level = Level::wire},
          {.name = "behaviour", .level = Level::behaviour},
          {.name = "decoder", .role = Role::decoder},
          {.name = "encoder", .role = Role::encoder},
          {.name = "one table",
           .table = every_width,
           .out_of_reach = {"TAB-2", "TAB-3", "refuses-empty-list"}},
          {.name = "receive alone",
           .role = Role::decoder,
           .table = every_width,
           .hook = Op("receive"),
           .out_of_reach = {"unchanged-from-last-record"}},
          {.name = "mixed_receive alone",
           .role = Role::decoder,
           .table = every_width,
           .hook = Op("mixed_receive"),
           .out_of_reach = {"TAB-*", "MIX-6", "unchanged-from-last-record"}},
          {.name = "seed 2", .seed = 2},
          {.name = "3 shards", .shards = 3}};
}

// Those on whose vectors it breaks a rule; if there are none, all in which its own rule shows.
inline std::vector<Op> operations_at_fault(const Mutant& mutant) {
  VariantCodec codec(mutant.variant);
  std::vector<Op> ops;
  for (const VectorCase& each : golden_vectors().cases()) {
    const Op op = each.request.op();
    if (std::count(ops.begin(), ops.end(), op) > 0) continue;
    const Exchange exchange{each.request, codec.answer(each.request), each.reply};
    if (exchange.differs() && !judge(exchange).findings().empty()) ops.push_back(op);
  }
  for (const Op op : ops.empty() ? Op::all() : std::vector<Op>()) {
    if (part_of(op) && mutant.rule.shows_in(part_of(op).value())) ops.push_back(op);
  }
  return ops;
}

// Whether, under that table, it gives a wrong value or refusal when the decoders that a hook holds
// are asked directly. A hook has no bits to count and no bytes to write.
inline bool decodes_wrongly(const Mutant& mutant, const OptionsTried& options) {
  static const std::vector<NamedRequest> requests = [&] {
    const Scope scope(Level::exact, {}, Role::decoder, GameLayout::of(options.table, std::nullopt));
    OpSet decoders;
    for (const Op op : Op::all())
      decoders[op.index()] = op.role() == Role::decoder && op != Op("apply");
    return vector_requests(Asking(scope, decoders, kDefaultBudget), {});
  }();
  VariantCodec wrong(mutant.variant, VariantCodec::Terms::game);
  VariantCodec right({}, VariantCodec::Terms::game);
  const auto as_a_hook_shows_it = [](const Reply& reply) {
    return !reply.ok() ? "refused" : reply.visit([](auto result) {
      if constexpr (requires { result.bits; }) result.bits = 0;
      if constexpr (requires { result.rotations; })
        result.rotations.value().resize(std::min<int>(result.pose.count, kSlots));
      return reply_json(result, 0);
    });
  };
  return std::any_of(requests.begin(), requests.end(), [&](const NamedRequest& each) {
    const Op op = each.request.op();
    const auto* placed = each.request.as<op::TransformDecode>();
    const bool is_held =
        op == Op("receive") || is_inside_pose_snapshots(op) || options.hook == Op("mixed_receive");
    return is_held && (placed == nullptr || !placed->held) &&
           as_a_hook_shows_it(wrong.answer(each.request)) !=
               as_a_hook_shows_it(right.answer(each.request));
  });
}

inline bool can_show(const Mutant& mutant, const std::vector<Op>& at_fault,
                     const OptionsTried& options) {
  const auto is_asked = [&](Op op) {
    return options.budget != kDefaultBudget ? op == Op("send") : op.serves(options.role);
  };
  const auto is_about_it = [&](const std::string& pattern) {
    return glob_matches(pattern, mutant.name) || glob_matches(pattern, mutant.rule.id());
  };
  return mutant.rule.applies_at(options.level) &&
         std::any_of(at_fault.begin(), at_fault.end(), is_asked) &&
         std::none_of(options.out_of_reach.begin(), options.out_of_reach.end(), is_about_it) &&
         (!options.hook ||
          mutant.rule.id().starts_with(options.hook == Op("receive") ? "RCV" : "MIX") ||
          decodes_wrongly(mutant, options));
}

inline bool is_caught(const Mutant& mutant, const OptionsTried& options) {
  LocalSubject subject([&] {
    return std::make_unique<VariantCodec>(
        mutant.variant, options.hook ? VariantCodec::Terms::game : VariantCodec::Terms::words,
        options.hook);
  });
  // An advisory rule stops no run, so the others are left out.
  const std::vector<std::string> only(
      mutant.rule.is_advisory() || options.budget != kDefaultBudget ? 1 : 0, "sender");
  const Scope scope(options.level, only, options.role, GameLayout::of(options.table, std::nullopt));
  for (int shard = 1; shard <= options.shards; ++shard) {
    const CheckOptions check{
        {scope, {}, true, options.budget}, options.seed, kDefaultCases, {shard, options.shards}};
    Scorer scorer(check.run);
    run_cases(subject, check, scorer);
    if (scorer.results().total.failed + scorer.results().tally_of(mutant.rule).failed > 0)
      return true;
  }
  return false;
}

}  // namespace posewire::suite
