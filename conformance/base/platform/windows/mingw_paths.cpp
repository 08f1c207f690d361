// MinGW's std::filesystem::path gives out UTF-8, but takes `char` text in through mbrtowc(), which
// with msvcrt.dll cannot be set to UTF-8. The linker sends those calls here instead.
#ifdef __MINGW32__

#include <array>
#include <bit>
#include <cstring>
#include <cwchar>

#include "platform/windows/win32.hpp"

extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t size,
                                      std::mbstate_t* state) {
  std::array<wchar_t, 2> units{};
  std::memcpy(units.data(), state, sizeof(wchar_t));
  *state = {};
  int taken = 1;  // the second half of a surrogate pair takes the byte that the first half left
  if (units[0] == 0) {
    taken = *bytes >= 0 ? 1 : std::countl_one(static_cast<unsigned char>(*bytes));
    if (static_cast<std::size_t>(taken) > size ||
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, taken, units.data(), 2) == 0) {
      units = {0xFFFD, 0};
      taken = 1;
    }
    std::memcpy(state, &units[1], sizeof(wchar_t));
    if (units[1] != 0) --taken;
  }
  if (unit != nullptr) *unit = units[0];
  return units[0] == 0 ? 0 : taken;
}

#endif
