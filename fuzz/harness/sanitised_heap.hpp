#pragma once

#include "subject/guarded_memory.hpp"

namespace posewire::suite {

// Gives each of a codec's buffers a malloc block of its own, for a sanitiser to watch.
GuardedMemory::Heap& sanitised_heap();

}  // namespace posewire::suite
