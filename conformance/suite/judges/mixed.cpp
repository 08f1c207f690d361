#include "judges/chapters.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {

void judge_answer(const Answered<op::Type>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!expected.ok()) return;  // a codec may know more types
  judgement.cover("MIX-6");
  if (!both_accept(answered, "MIX-6", judgement) || *got == *expected) return;
  Message message{describe(request)};
  if (got->type_id != expected->type_id)
    message.lines.push_back(
        difference("type id", hex_word(expected->type_id), hex_word(got->type_id)));
  if (got->priority != expected->priority)
    message.lines.push_back(
        difference("priority", std::to_string(expected->priority), std::to_string(got->priority)));
  if (got->lanes != expected->lanes)
    message.lines.push_back(
        difference("lanes", lanes_text(expected->lanes), excerpt(lanes_text(got->lanes))));
  judgement.fail("MIX-6", message);
}

}  // namespace posewire::suite
