// spec/narrowing.md
//
// A slot narrower than 10 bits sends only the top bits of each level. That is integer work on the
// packed word: the rotation is never quantised a second time.
#pragma once

#include "posewire/bits.hpp"
#include "posewire/table.hpp"

namespace posewire {

Word narrow(Word packed, Width width);
Word widen(Word lane, Width width);

}  // namespace posewire
