#include "judges/describe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::array<const char*, 3> kLevelNames = {"level a", "level b", "level c"};

void list_field_differences(Message& message, const std::string& prefix, int level_bits,
                            Word expected, Word got) {
  const Fields right = split_fields(expected, level_bits);
  const Fields wrong = split_fields(got, level_bits);
  if (right.selector != wrong.selector) {
    message.lines.push_back(difference(prefix + "selector", right.selector, wrong.selector));
  }
  for (std::size_t i = 0; i < 3; ++i) {
    if (right.levels[i] == wrong.levels[i]) continue;
    message.lines.push_back(difference(prefix + kLevelNames[i], right.levels[i], wrong.levels[i]));
  }
  if (const Word stray = got ^ join_fields(wrong, level_bits); stray != 0) {
    message.lines.push_back(difference(prefix + "bits above the lane", "none", hex_word(stray)));
  }
}

std::string describe_types(const std::vector<TypeEntry>& types) {
  if (types.size() > 4) return counted(types.size(), "type");
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const TypeEntry& type : types) {
    names.push_back(type.widths ? "table " + describe(*type.widths) : in_quotes(type.name));
  }
  return types.empty() ? "no types" : join(names, " and ");
}

std::string describe_input(const auto& request) {
  if constexpr (requires { request.selection; }) {
    return fmt::format("{}, {} selected", counted(request.rig.size(), "joint"),
                       request.selection.size());
  } else if constexpr (requires { request.widths; }) {
    return "table " + describe(request.widths);
  } else if constexpr (requires { request.lanes; }) {
    return "lanes " + in_quotes(lanes_text(request.lanes));
  } else if constexpr (requires { request.axes.mask(); }) {
    return fmt::format("mask {}", request.axes.mask());
  } else if constexpr (requires { request.axes; }) {
    return fmt::format("mask {}", request.axes);
  } else if constexpr (requires { request.types; }) {
    return counted(request.types.size(), "type");
  } else if constexpr (requires { request.items(); }) {
    return counted(request.items(), "value");
  } else if constexpr (requires { request.name; }) {
    return in_quotes(request.name);
  } else {
    return {};
  }
}

std::string describe_input(const op::Table& request) {
  if (request.uniform) return fmt::format("Uniform({})", *request.uniform);
  return fmt::format("For([{}])", request.widths.empty() ? "" : describe(request.widths));
}

std::string describe_input(const op::Manifest& request) { return describe_types(request.types); }

std::string describe_input(const op::Encode& request) {
  return fmt::format("table {}, count {}", describe(request.widths), request.pose.count);
}

std::string describe_input(const op::Decode& request) {
  return fmt::format("table {}, {}", describe(request.widths),
                     counted(request.bytes.size(), "byte"));
}

std::string describe_input(const op::Sweep& sweep) {
  return fmt::format("{} of {} from {}", counted(sweep.count, "input"), name_of(sweep.of),
                     hex_word(sweep.start));
}

}  // namespace

std::string describe(const QuaternionBits& rotation) {
  const auto [x, y, z, w] = to_floats(rotation);
  return fmt::format("({}, {}, {}, {})", x, y, z, w);
}

std::string describe(const Request& request) {
  const std::string input = request.visit([](const auto& asked) { return describe_input(asked); });
  return fmt::format("{}{}{}", request.op().name(), input.empty() ? "" : ", ", input);
}

std::string difference(std::string_view field, std::string_view expected, std::string_view got) {
  return fmt::format("{}   expected {}   got {}", field, expected, got);
}

std::string difference(std::string_view field, std::uint64_t expected, std::uint64_t got) {
  return difference(field, std::to_string(expected), std::to_string(got));
}

std::string first_difference(const Bytes& expected, const Bytes& got) {
  if (expected.size() != got.size())
    return difference("number of bytes", expected.size(), got.size());
  const auto [right, wrong] = std::mismatch(expected.begin(), expected.end(), got.begin());
  return difference(fmt::format("byte {}", right - expected.begin()), fmt::format("{:08b}", *right),
                    fmt::format("{:08b}", *wrong));
}

void compare_fields(Message& message, const std::string& prefix, int level_bits, Word expected,
                    Word got) {
  list_field_differences(message, prefix, level_bits, expected, got);
  const Fields right = split_fields(expected, level_bits);
  const Fields wrong = split_fields(got, level_bits);
  message.picture.push_back({prefix + "selector", 2, right.selector, wrong.selector});
  for (std::size_t i = 0; i < 3; ++i) {
    message.picture.push_back(
        {prefix + kLevelNames[i], level_bits, right.levels[i], wrong.levels[i]});
  }
}

void compare_poses(Message& message, const Pose& expected, const Pose& got) {
  const Table full = Table::Full();
  compare_records(message, full, to_record(full, expected), to_record(full, got));
}

void compare_records(Message& message, const Table& table, const Record& expected,
                     const Record& got) {
  if (expected[0] != got[0]) message.lines.push_back(difference("count", expected[0], got[0]));
  const auto lane_bits = table.lane_bits();
  for (int lane = 0; lane < kLanes; ++lane) {
    message.picture.push_back({lane_name(lane), lane_bits[lane], expected[lane], got[lane]});
    if (lane == 0 || expected[lane] == got[lane]) continue;
    list_field_differences(message, lane_name(lane) + ", ", table.widths()[lane - 1].bits(),
                           expected[lane], got[lane]);
  }
  trim_lines(message);
}

void trim_lines(Message& message) {
  constexpr std::size_t kShown = 5;
  const std::size_t lines = message.lines.size();
  if (lines <= kShown + 1) return;
  message.lines.resize(kShown);
  message.lines.push_back(fmt::format("and {} more differences", lines - kShown));
}

}  // namespace posewire::suite
