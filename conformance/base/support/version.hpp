#pragma once

#include <string_view>

namespace posewire::suite {

inline constexpr std::string_view kSuiteVersion = "1.2.0";  // CMakeLists.txt reads this line
inline constexpr int kProtocolVersion = 1;
inline constexpr int kVectorFormat = 1;
inline constexpr int kReportFormat = 1;

}  // namespace posewire::suite
