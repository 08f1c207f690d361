// The search for mistakes that reproduce a codec's answers.
#pragma once

#include "diagnosis/evidence.hpp"
#include "mutants/variant_codec.hpp"

namespace posewire::suite {

struct Explanation {
  Variant variant;
  // Other single mistakes that fit as well, so that the answers cannot tell them apart.
  std::vector<Mistake> alternatives;
};

// A variant that gives every answer to `op` that the codec gave, right and wrong. `known` are the
// mistakes that explain earlier operations, and are tried first.
std::optional<Explanation> explain(const Evidence& evidence, Op op, const Variant& known,
                                   const std::vector<Quirk>& catalogue);

// Whether a codec with those mistakes gives the answers, in whichever terms they are.
class Predictor {
 public:
  explicit Predictor(const Variant& variant)
      : words_(variant), game_(variant, VariantCodec::Terms::game) {}

  Reply answer(const Request& request) { return words_.answer(request); }
  bool gives(const Exchange& exchange) {
    VariantCodec& codec = is_in_game_terms(exchange.reply) ? game_ : words_;
    return !exchange.reply.answered() ||
           is_a_form_of(codec.answer(exchange.request), exchange.reply);
  }

 private:
  VariantCodec words_;
  VariantCodec game_;
};

}  // namespace posewire::suite
