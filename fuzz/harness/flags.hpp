// Stands in for the program's Command, so that a fuzzer declares its options as `check` does.
#pragma once

#include "harness/target.hpp"
#include "results/expectations.hpp"
#include "support/text.hpp"

namespace posewire::suite {

struct Flags {
  explicit Flags(Arguments given) : arguments(std::move(given)) { expected.add_to(*this); }

  // libFuzzer would take the VALUE of --name VALUE for a corpus, so that becomes --name=VALUE.
  void text(const std::string& name, std::string_view type, std::optional<std::string>& value,
            std::string_view about) {
    for (std::size_t i = 1; i + 1 < arguments.size() && arguments[i] != "--"; ++i) {
      if (arguments[i] != name || arguments[i + 1].starts_with('-')) continue;
      arguments[i] += '=' + arguments[i + 1];
      arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
    value = own_flag(arguments, name.substr(2));
    names.push_back(name);
    help += fmt::format("  {:<23} {}\n", fmt::format("{}={}", name, type), about);
  }

  Arguments arguments;
  std::vector<std::string> names;
  std::string help;
  Expectations expected;
};

}  // namespace posewire::suite
