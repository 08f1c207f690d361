// Memory that ends at a page which cannot be touched.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace posewire::suite {

// At least `size` bytes. Throws std::bad_alloc.
std::span<std::byte> map_guarded(std::size_t size);
void unmap_guarded(std::span<std::byte> pages);
bool is_in_guard_of(std::span<const std::byte> pages, const void* address);

// `explain` runs when an address cannot be touched, just before the process dies. It may print
// only through say_while_crashing().
void on_bad_access(void (*explain)(const void* address));
void say_while_crashing(std::string_view text);

}  // namespace posewire::suite
