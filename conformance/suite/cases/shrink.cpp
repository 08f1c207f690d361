#include "cases/shrink.hpp"

#include <algorithm>
#include <bit>
#include <type_traits>

#include "cases/script_edits.hpp"

namespace posewire::suite {
namespace {

template <class T>
class Shrinker {
 public:
  Shrinker(T request, const std::function<bool(const Request&)>& still_fails,
           std::size_t& allowance)
      : best_(std::move(request)), still_fails_(still_fails), allowance_(allowance) {}

  T run() {
    if constexpr (requires { entities_in(best_); }) {
      shrink_script();
    } else {
      shrink_lists();
    }
    return std::move(best_);
  }

 private:
  bool try_instead(T candidate) {
    constexpr std::size_t kCostOfAsking = 2000;
    const Request request = candidate;
    allowance_ -= std::min(allowance_, size_of(request) + kCostOfAsking);
    if (!is_lawful(request) || !still_fails_(request)) return false;
    best_ = std::move(candidate);
    return true;
  }

  // Tries to do without each run of the items, from the longest runs down. Among many items it
  // stops when two sizes of run in a row have brought nothing.
  bool drop_runs(const std::function<std::size_t()>& items,
                 const std::function<T(std::size_t, std::size_t)>& without) {
    bool dropped = false;
    int barren = 0;
    for (std::size_t run = std::bit_ceil(items()); run > 0; run /= 2) {
      ++barren;
      for (std::size_t end = items(); end > 0 && allowance_ > 0;
           end = std::min(end - std::min(end, run), items())) {
        if (!try_instead(without(end - std::min(end, run), std::min(end, run)))) continue;
        dropped = true;
        barren = 0;
      }
      if (barren >= 2 && items() / run >= 16) break;
    }
    return dropped;
  }

  void shrink_script() {
    if constexpr (std::is_same_v<T, op::Receive>) {
      if (T respelt = edited(best_, {}); respelt.snapshots != best_.snapshots)
        try_instead(std::move(respelt));
    }
    for (bool again = true; again && allowance_ > 0;) {
      again = drop_runs([&] { return best_.names.size(); },
                        [&](std::size_t first, std::size_t count) {
                          ScriptEdit edit{.names = best_.names};
                          edit.names->erase(edit.names->begin() + first,
                                            edit.names->begin() + first + count);
                          return edited(best_, edit);
                        });
      again |= drop_runs(
          [&] { return steps_in(best_); },
          [&](std::size_t first, std::size_t count) { return without_steps(best_, first, count); });
      again |= drop_runs([&] { return entities_in(best_).size(); },
                         [&](std::size_t first, std::size_t count) {
                           const std::vector<Entity> all = entities_in(best_);
                           return edited(best_, {.renumber = [&](Entity entity) {
                                           return entity >= all[first] &&
                                                          entity <= all[first + count - 1]
                                                      ? std::nullopt
                                                      : std::optional(entity);
                                         }});
                         });
    }
  }
  static std::size_t steps_in(const op::Send& script) { return script.steps.size(); }
  static std::size_t steps_in(const op::Receive& script) { return script.snapshots.size(); }

  // Bytes are left alone: with fewer, they would be another case.
  static void with_list(T& request, std::string_view key, auto use) {
    T::fields(request, [&]<class Field>(std::string_view each, Field& field) {
      if constexpr (requires { field.resize(0); } && !std::is_same_v<Field, Bytes> &&
                    !std::is_same_v<Field, std::string>) {
        if (each == key) use(field);
      }
    });
  }

  void shrink_lists() {
    std::vector<std::string_view> keys;
    T::fields(best_, [&](std::string_view key, auto& /*field*/) { keys.push_back(key); });
    for (const std::string_view key : keys) {
      if (key == "widths" || key == "lanes") continue;  // they say what the bytes mean
      const auto items = [&] {
        std::size_t size = 0;
        with_list(best_, key, [&](auto& list) { size = list.size(); });
        return size;
      };
      drop_runs(items, [&](std::size_t first, std::size_t count) {
        T smaller = best_;
        with_list(smaller, key, [&](auto& list) {
          list.erase(list.begin() + first, list.begin() + first + count);
        });
        return smaller;
      });
    }
  }

  T best_;
  const std::function<bool(const Request&)>& still_fails_;
  std::size_t& allowance_;
};

}  // namespace

Request shrunk(const Request& request, const std::function<bool(const Request&)>& still_fails,
               std::size_t& allowance) {
  return request.visit([&]<class T>(const T& fields) -> Request {
    if constexpr (!T::kAbout.part.empty()) {
      return Shrinker<T>(fields, still_fails, allowance).run();
    } else {
      return request;
    }
  });
}

}  // namespace posewire::suite
