#include "cases/seeded_draw.hpp"

#include <algorithm>
#include <utility>

#include "cases/shrink.hpp"

namespace posewire::suite {

const std::vector<Word>& SeededDraw::choose(std::size_t least_items, std::size_t most_items,
                                            std::uint64_t values) {
  std::vector<Word> items;
  if (random_) {
    // A third of the lists come out full.
    items.resize(least_items == most_items ? most_items : random_->below(most_items * 3 / 2 + 1));
    for (Word& item : items) item = static_cast<Word>(random_->next() % values);
  } else if (made_.size() < planned_.size()) {
    items = planned_[made_.size()];
    for (Word& item : items) item = static_cast<Word>(std::min<std::uint64_t>(item, values - 1));
  }
  items.resize(std::clamp(items.size(), least_items, most_items));
  return made_.emplace_back(std::move(items));
}

int SeededDraw::between(int least, int most) {
  return least + static_cast<int>(choose(1, 1, most - least + 1)[0]);
}

Word SeededDraw::word() { return choose(1, 1, std::uint64_t{1} << 32)[0]; }

std::vector<int> SeededDraw::numbers(std::size_t most_items, int least, int most) {
  std::vector<int> items;
  for (const Word item : choose(0, most_items, most - least + 1))
    items.push_back(least + static_cast<int>(item));
  return items;
}

std::vector<Word> SeededDraw::words(std::size_t most_items) {
  return choose(0, most_items, std::uint64_t{1} << 32);
}

void shrink_choices(Choices choices,
                    const std::function<std::optional<Choices>(const Choices&)>& still_fails) {
  bool shrank = true;
  const auto try_instead = [&](std::size_t call, const auto& change) {
    Choices candidate = choices;
    change(candidate[call]);
    std::optional<Choices> made = still_fails(candidate);
    if (!made || made->size() <= call || (*made)[call] == choices[call]) return false;
    choices = std::move(*made);
    return shrank = true;
  };
  for (int round = 0; round < 8 && std::exchange(shrank, false); ++round) {
    for (std::size_t call = 0; call < choices.size(); ++call) {
      ListShrinker{.size = [&] { return choices[call].size(); },
                   .drop =
                       [&](std::size_t first, std::size_t count) {
                         return try_instead(call,
                                            [&](auto& list) { erase_run(list, first, count); });
                       }}
          .run();
    }
    for (std::size_t call = 0; call < choices.size(); ++call) {
      for (std::size_t at = 0; at < choices[call].size(); ++at) {
        // Every small number is tried, since each may mean something else; then a few large ones.
        for (std::uint64_t value = 0; value < choices[call][at];
             value = value < 8 ? value + 1 : value * value / 4) {
          if (try_instead(call, [&](auto& list) { list[at] = static_cast<Word>(value); })) break;
        }
      }
    }
  }
}

}  // namespace posewire::suite
