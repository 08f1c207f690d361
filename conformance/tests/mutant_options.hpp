// Which options leave a mutant's fault a way to show, and whether a check under them finds it.
#pragma once

#include <algorithm>

#include "judges/judge.hpp"
#include "mutants/variant_codec.hpp"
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
  // Mutants whose fault cannot show under them, for a reason that their rule does not give away.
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
          {.name = "one table", .table = every_width},
          {.name = "receive alone", .role = Role::decoder, .table = every_width, .hook = "receive"},
          {.name = "mixed_receive alone",
           .role = Role::decoder,
           .table = every_width,
           .hook = "mixed_receive"},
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

inline bool can_show(const Mutant& mutant, const std::vector<Op>& at_fault,
                     const OptionsTried& options) {
  const auto is_asked = [&](Op op) {
    if (options.budget != kDefaultBudget) return op == Op("send");
    if (!options.hook) return op.serves(options.role);
    return op == options.hook || is_inside_pose_snapshots(op) ||
           (options.hook == Op("mixed_receive") &&
            (is_inside_mixed_snapshots(op) || op == Op("receive")));
  };
  return mutant.rule.applies_at(options.level) &&
         std::any_of(at_fault.begin(), at_fault.end(), is_asked) &&
         std::none_of(
             options.out_of_reach.begin(), options.out_of_reach.end(),
             [&](const std::string& pattern) { return glob_matches(pattern, mutant.name); });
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
