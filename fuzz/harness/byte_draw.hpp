#pragma once

#include <algorithm>

#include "cases/draw.hpp"
#include "harness/target.hpp"

namespace posewire::suite {

// Takes its choices from a fuzzer's bytes. When they run out, every choice is the least.
class ByteDraw : public Draw {
 public:
  explicit ByteDraw(FuzzInput input) : input_(input) {}
  explicit ByteDraw(std::string_view input)
      : input_(reinterpret_cast<const std::uint8_t*>(input.data()), input.size()) {}

  FuzzInput rest() const { return input_; }
  bool empty() const { return input_.empty(); }

  Bytes bytes(std::size_t most) {
    const FuzzInput taken = input_.first(std::min(most, input_.size()));
    input_ = input_.subspan(taken.size());
    return {taken.begin(), taken.end()};
  }

  Word little_endian(int size) {
    Word value = 0;
    for (int i = 0; i < size && !empty(); ++i, input_ = input_.subspan(1))
      value |= Word{input_[0]} << (8 * i);
    return value;
  }

  int between(int least, int most) override {
    const auto choices = static_cast<Word>(most - least + 1);
    return least + static_cast<int>(little_endian(choices > 256 ? 2 : 1) % choices);
  }
  Word word() override { return little_endian(4); }

  std::vector<int> numbers(std::size_t most_items, int least, int most) override {
    std::vector<int> items(between(0, static_cast<int>(most_items)));
    for (int& item : items) item = between(least, most);
    return items;
  }
  std::vector<Word> words(std::size_t most_items) override {
    std::vector<Word> items(between(0, static_cast<int>(most_items)));
    for (Word& item : items) item = word();
    return items;
  }

 private:
  FuzzInput input_;
};

}  // namespace posewire::suite
