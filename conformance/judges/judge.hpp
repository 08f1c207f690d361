// One judge for each operation, wherever the case came from. A judge reports at every level; the
// caller drops what is above the level being checked.
//
// A judge compares with the reference, so it blames a `behaviour` rule only for what is wrong in
// every bit order and with every hash.
#pragma once

#include "judges/judgement.hpp"

namespace posewire::suite {

struct Answered {
  const Request& request;
  const Reply& expected;
  const Reply& got;  // a result or a refusal
};

Judgement judge(const Request& request, const Reply& got);
// For those who have the reference's answer already.
Judgement judge(const Request& request, const Reply& expected, const Reply& got);

// The part that a broken rule counts against. `table` answers for identity too.
Part part_of(const Request& request, Rule rule);

void judge_table(const Answered& answered, Judgement& judgement);
void judge_type_id(const Answered& answered, Judgement& judgement);
void judge_manifest(const Answered& answered, Judgement& judgement);
void judge_pack(const Answered& answered, Judgement& judgement);
void judge_unpack(const Answered& answered, Judgement& judgement);
void judge_narrow(const Answered& answered, Judgement& judgement);
void judge_widen(const Answered& answered, Judgement& judgement);
void judge_encode(const Answered& answered, Judgement& judgement);
void judge_decode(const Answered& answered, Judgement& judgement);
void judge_delta_encode(const Answered& answered, Judgement& judgement);
void judge_delta_decode(const Answered& answered, Judgement& judgement);
void judge_capture(const Answered& answered, Judgement& judgement);
void judge_apply(const Answered& answered, Judgement& judgement);
void judge_receive(const Answered& answered, Judgement& judgement);
void judge_send(const Answered& answered, Judgement& judgement);

// For the judges. The first is true if both sides gave a result; if just one refused, it blames
// `rule`. The second is false, and blames the protocol, if a list has the wrong length.
bool both_accept(const Answered& answered, Rule rule, Judgement& judgement);
bool has_length(const Answered& answered, std::size_t expected, std::size_t got,
                Judgement& judgement);

}  // namespace posewire::suite
