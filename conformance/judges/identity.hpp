#pragma once

#include "judges/judge.hpp"

namespace posewire::suite {

// The half of a `table` reply that belongs to identity.
void judge_name_and_id(const Answered& answered, Judgement& judgement);

}  // namespace posewire::suite
