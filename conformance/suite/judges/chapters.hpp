// The judges, a file for each chapter, and what they share.
#pragma once

#include "judges/describe.hpp"
#include "judges/judgement.hpp"

namespace posewire::suite {

// A result or a refusal.
template <class T>
struct Answer {
  const Reply& reply;
  bool ok() const { return reply.ok(); }
  const typename T::Result& operator*() const { return reply.template of<T>(); }
  const typename T::Result* operator->() const { return &**this; }
};

template <class T>
struct Answered {
  const T& request;
  Answer<T> expected;
  Answer<T> got;
};

void judge_answer(const Answered<op::Table>& answered, Judgement& judgement);
void judge_answer(const Answered<op::TypeId>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Manifest>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Pack>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Unpack>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Narrow>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Widen>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Encode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Decode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::DeltaEncode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::DeltaDecode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Capture>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Apply>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Send>& answered, Judgement& judgement);
void judge_answer(const Answered<op::LanesEncode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::LanesDecode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::TransformType>& answered, Judgement& judgement);
void judge_answer(const Answered<op::TransformEncode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::TransformDecode>& answered, Judgement& judgement);
void judge_answer(const Answered<op::Type>& answered, Judgement& judgement);
// A receiver also answers for the decoders that the codec is `lacking`.
void judge_answer(const Answered<op::Receive>& answered, const OpSet& lacking,
                  Judgement& judgement);
void judge_answer(const Answered<op::MixedReceive>& answered, const OpSet& lacking,
                  Judgement& judgement);

// The half of a `table` reply that belongs to identity.
void judge_name_and_id(const Answered<op::Table>& answered, Judgement& judgement);

Message message_for_refusal(const Request& request, const Reply& expected, const Reply& got);
Message message_for_miscount(const Request& request, std::size_t expected, std::size_t got);

// True if both sides gave a result. If just one refused, it blames `rule`.
template <class T>
bool both_accept(const Answered<T>& answered, Rule rule, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (expected.ok() != got.ok())
    judgement.fail(rule, message_for_refusal(request, expected.reply, got.reply));
  return expected.ok() && got.ok();
}

}  // namespace posewire::suite
