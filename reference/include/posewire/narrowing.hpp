// spec/narrowing.md
#pragma once

#include "posewire/bits.hpp"
#include "posewire/table.hpp"

namespace posewire {

Word narrow(Word packed, Width width);
Word widen(Word lane, Width width);

}  // namespace posewire
