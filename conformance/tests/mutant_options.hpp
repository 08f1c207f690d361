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
  // It has every width, and its records end inside a byte.
  const std::string table = "10,9,8,7,6,5,4,4,5,6,7,8,9,10,7x9,6";
  const std::vector<std::string> of_other_tables = {"TAB-2",
                                                    "TAB-3",
                                                    "refuses-empty-list",
                                                    "short-repeats-last*",
                                                    "caches-table",
                                                    "uniform-unsupported",
                                                    "short-fills-minimum",
                                                    "uniform-skips-last",
                                                    "suffix-on-full",
                                                    "suffix-as-given*",
                                                    "suffix-trimmed",
                                                    "full-by-spelling"};
  // No snapshot holds bits above a lane, or a record or delta that ends by itself; and floats show
  // no count above 24.
  const std::vector<std::string> outside_snapshots = {
      "widen-unmasked",           "accepts-own-short-*", "short-*-accepted",
      "lanes-baseline-unchecked", "counter-optional",    "unchanged-from-last-record",
      "delta-clamps-count"};
  std::vector<std::string> outside_mixed = outside_snapshots;  // which is given its names and lanes
  outside_mixed.insert(outside_mixed.end(), {"TAB-*", "IDN-*", "MIX-6", "wire-index-unchecked"});
  const Role decoder = Role::decoder;
  return {{.name = "budget 128", .budget = 128, .out_of_reach = {"sender-256-removals"}},
          {.name = "budget 4096", .budget = 4096},
          {.name = "wire", .level = Level::wire},
          // Two names with one id are known only for this format's hash.
          {.name = "behaviour", .level = Level::behaviour, .out_of_reach = {"duplicates-by-name"}},
          {.name = "decoder", .role = decoder},
          {.name = "encoder", .role = Role::encoder},
          {.name = "one table", .table = table, .out_of_reach = of_other_tables},
          {.name = "receive alone",
           .role = decoder,
           .table = table,
           .hook = Op("receive"),
           .out_of_reach = outside_snapshots},
          {.name = "mixed_receive alone",
           .role = decoder,
           .table = table,
           .hook = Op("mixed_receive"),
           .out_of_reach = outside_mixed},
          {.name = "seed 2", .seed = 2},
          {.name = "3 shards", .shards = 3}};
}

// Those on whose vectors it breaks a rule; if there are none, each decoder and encoder in which its
// rule shows.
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
    if (op.role() != Role::both && mutant.rule.shows_in(part_of(op).value())) ops.push_back(op);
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
    return options.budget != kDefaultBudget ? mutant.rule.id().starts_with("SND")
                                            : op.serves(options.role);
  };
  const auto is_about_it = [&](const std::string& pattern) {
    return glob_matches(pattern, mutant.name) || glob_matches(pattern, mutant.rule.id());
  };
  return mutant.rule.applies_at(options.level) && !mutant.rule.is_advisory() &&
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
  const std::vector<std::string> only(options.budget == kDefaultBudget ? 0 : 1, "sender");
  const Scope scope(options.level, only, options.role, GameLayout::of(options.table, std::nullopt));
  for (int shard = 1; shard <= options.shards; ++shard) {
    const CheckOptions check{
        {scope, {}, true, options.budget}, options.seed, kDefaultCases, {shard, options.shards}};
    Scorer scorer(check.run);
    run_cases(subject, check, scorer);
    if (scorer.results().total.failed > 0) return true;
  }
  return false;
}

}  // namespace posewire::suite
