// A property's inputs from a seed. They are the same on every platform, and can be made smaller.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "cases/draw.hpp"
#include "support/random.hpp"

namespace posewire::suite {

// What each call of a Draw gave, less the least that it could have given.
using Choices = std::vector<std::vector<Word>>;

class SeededDraw : public Draw {
 public:
  explicit SeededDraw(std::uint64_t seed) : random_(seed) {}
  // Makes these choices again, as far as they go, and then the least ones.
  explicit SeededDraw(Choices choices) : planned_(std::move(choices)) {}

  int between(int least, int most) override;
  Word word() override;
  std::vector<int> numbers(std::size_t most_items, int least, int most) override;
  std::vector<Word> words(std::size_t most_items) override;

  const Choices& choices() const { return made_; }

 private:
  const std::vector<Word>& choose(std::size_t least_items, std::size_t most_items,
                                  std::uint64_t values);

  std::optional<Random> random_;
  Choices planned_;
  Choices made_;
};

// Shortens each list and lowers each number for as long as `still_fails`, which gives the choices
// that it really made, or nothing.
void shrink_choices(Choices choices,
                    const std::function<std::optional<Choices>(const Choices&)>& still_fails);

}  // namespace posewire::suite
