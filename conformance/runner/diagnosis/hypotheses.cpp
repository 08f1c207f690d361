#include "diagnosis/hypotheses.hpp"

#include <algorithm>

#include "mutants/variant_codec.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxAlternatives = 1;
// Many mistakes give the same answer to one or two requests.
constexpr std::size_t kLeastAnswers = 5;

bool reproduces(const Variant& variant, const auto& exchanges) {
  Predictor predictor(variant);
  return std::all_of(exchanges.begin(), exchanges.end(),
                     [&](const Exchange& each) { return predictor.gives(each); });
}

Variant with(Variant variant, const Variant& more) {
  for (const Mistake& mistake : more) {
    if (std::find(variant.begin(), variant.end(), mistake) == variant.end())
      variant.push_back(mistake);
  }
  return variant;
}

// Every way of combining the choices in which smallest-three codecs differ.
std::vector<Variant> layouts() {
  const std::vector<std::vector<Quirk>> choices = {
      {"truncates"},
      {"sign-magnitude", "twos-complement"},
      {"selector-top"},
      {"fields-down"},
      {"selector-inverted", "wxyz-order", "cyclic-order"}};
  std::vector<Variant> variants = {{}};
  for (const std::vector<Quirk>& choice : choices) {
    for (const Variant& without : std::vector(variants)) {
      for (const Quirk quirk : choice) variants.push_back(with(without, {{quirk}}));
    }
  }
  std::erase_if(variants, [](const Variant& variant) { return variant.size() < 2; });
  sort_by(variants, [](const Variant& each) { return each.size(); });
  return variants;
}

class Search {
 public:
  Search(const Evidence& evidence, Op op, const Variant& known, const std::vector<Quirk>& catalogue)
      : evidence_(evidence), op_(op), known_(known), catalogue_(catalogue) {}

  std::optional<Explanation> run() {
    if (auto found = among_known()) return found;
    const std::size_t answers = evidence_.of(op_).wrong.size() + evidence_.of(op_).right.size();
    if (answers < kLeastAnswers) return std::nullopt;
    const std::vector<Mistake> singles = relevant_mistakes();
    if (auto found = best_of(singles)) return found;
    if (is_a_script()) return std::nullopt;
    if (auto found = best_of(confined(singles))) return found;
    const bool is_rotation = op_ == Op("pack") || op_ == Op("unpack");
    std::vector<Variant> dialects = is_rotation ? layouts() : std::vector<Variant>();
    std::erase_if(dialects, [&](const Variant& variant) {
      return std::any_of(variant.begin(), variant.end(), [&](const Mistake& each) {
        return std::find(catalogue_.begin(), catalogue_.end(), each.quirk) == catalogue_.end();
      });
    });
    if (auto found = first_of(dialects)) return found;
    return first_of(pairs(singles));
  }

 private:
  // Scripts are long, and a wrong receiver mostly just refuses, which any mistake can explain.
  bool is_a_script() const {
    return blank_request(op_).visit([](const auto& blank) {
      return requires { blank.snapshots; }
      || requires { blank.steps; };
    });
  }

  bool explains(const Variant& variant, Op op) const {
    return reproduces(variant, evidence_.of(op).wrong) &&
           reproduces(variant, evidence_.of(op).right);
  }

  // `extra` with as few of the known mistakes as it takes.
  std::optional<Variant> completed(const Variant& extra) const {
    if (!extra.empty() && explains(extra, op_)) return extra;
    Variant needed = known_;
    if (needed.empty()) return std::nullopt;
    if (!explains(with(needed, extra), op_)) {
      // A mistake may be in one place and not in its twin, such as the writer but not the reader.
      const auto alone = std::find_if(known_.begin(), known_.end(), [&](const Mistake& mistake) {
        return known_.size() > 1 && explains(with({mistake}, extra), op_);
      });
      return alone == known_.end() ? std::nullopt : std::optional(with({*alone}, extra));
    }
    for (const Mistake& mistake : known_) {
      Variant fewer = needed;
      std::erase(fewer, mistake);
      if (explains(with(fewer, extra), op_)) needed = fewer;
    }
    return with(needed, extra);
  }

  std::optional<Explanation> among_known() const { return first_of({{}}); }

  std::optional<Explanation> first_of(const std::vector<Variant>& variants) const {
    for (const Variant& variant : variants) {
      if (const std::optional<Variant> whole = completed(variant)) return Explanation{*whole};
    }
    return std::nullopt;
  }

  // Those that change the answer to some request that the codec got wrong.
  std::vector<Mistake> relevant_mistakes() const {
    constexpr std::size_t kSamples = 24;
    constexpr std::size_t kLarge = 20'000;
    const std::deque<JudgedExchange>& wrong = evidence_.of(op_).wrong;
    std::deque<Exchange> without_mistakes;
    VariantCodec base(known_, is_in_game_terms(wrong[0].reply) ? VariantCodec::Terms::game
                                                               : VariantCodec::Terms::words);
    for (std::size_t i = 0; i < wrong.size() && (i == 0 || wrong[i].size < kLarge);
         i += wrong.size() / kSamples + 1) {
      without_mistakes.push_back({wrong[i].request, base.answer(wrong[i].request)});
    }
    std::vector<Mistake> relevant;
    for (const Quirk quirk : catalogue_) {
      // A receiver that is all a codec has also shows the mistakes of the decoders within it.
      const bool may_show = !is_a_script() || quirk.info().rule.shows_in(part_of(op_).value()) ||
                            (op_ != Op("send") && wrong[0].lacking.test(Op("decode").index()));
      if (!may_show) continue;
      if (!reproduces(with(known_, {{quirk}}), without_mistakes)) relevant.push_back({quirk});
    }
    return relevant;
  }

  static std::vector<Mistake> confined(const std::vector<Mistake>& mistakes) {
    std::vector<Mistake> all;
    for (const Mistake& mistake : mistakes) {
      for (int width = Table::MinBits; width <= Table::MaxBits; ++width)
        all.push_back({mistake.quirk, {.width = width}});
      for (int slot = 0; slot < kSlots; ++slot) all.push_back({mistake.quirk, {.slot = slot}});
      const Rule rule = mistake.quirk.info().rule;
      for (int length = 0;
           length <= kSlots && (rule.shows_in(Part::table) || rule.shows_in(Part::identity));
           ++length) {
        all.push_back({mistake.quirk, {.list_length = length}});
      }
    }
    return all;
  }

  static std::vector<Variant> pairs(const std::vector<Mistake>& mistakes) {
    std::vector<Variant> all;
    for (std::size_t i = 0; i < mistakes.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) all.push_back({mistakes[j], mistakes[i]});
    }
    return all;
  }

  // Of several that fit this operation, the others tell which is right.
  int support_elsewhere(const Variant& variant) const {
    int support = 0;
    for (const Op other : Op::all()) support += explains(with(known_, variant), other) ? 1 : 0;
    return support;
  }

  std::optional<Explanation> best_of(const std::vector<Mistake>& mistakes) const {
    std::vector<std::pair<Mistake, Variant>> fitting;
    for (const Mistake& mistake : mistakes) {
      if (const std::optional<Variant> whole = completed({mistake}))
        fitting.emplace_back(mistake, *whole);
    }
    if (fitting.empty()) return std::nullopt;
    Explanation best{fitting[0].second};
    int best_support = fitting.size() == 1 ? 0 : support_elsewhere(best.variant);
    for (std::size_t i = 1; i < fitting.size(); ++i) {
      const int support = support_elsewhere(fitting[i].second);
      if (support == best_support) best.alternatives.push_back(fitting[i].first);
      if (support <= best_support) continue;
      best = {fitting[i].second};
      best_support = support;
    }
    return best;
  }

  const Evidence& evidence_;
  Op op_;
  const Variant& known_;
  const std::vector<Quirk>& catalogue_;
};

}  // namespace

std::optional<Explanation> explain(const Evidence& evidence, Op op, const Variant& known,
                                   const std::vector<Quirk>& catalogue) {
  std::optional<Explanation> found = Search(evidence, op, known, catalogue).run();
  // When many fit, there are too few answers to go on.
  if (found && found->alternatives.size() > kMaxAlternatives) return std::nullopt;
  return found;
}

}  // namespace posewire::suite
