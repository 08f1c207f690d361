#include "cases/shrink.hpp"

#include <algorithm>
#include <bit>
#include <type_traits>

#include "cases/receiver_script.hpp"
#include "cases/script_edits.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {
namespace {

// Bytes are left alone: with fewer, they would be another case. So are widths and lanes, which say
// what the bytes mean.
void for_each_list(auto& request, auto use) {
  request.fields(request, [&]<class Field>(std::string_view key, Field& field) {
    if constexpr (requires { field.resize(0); } && !std::is_same_v<Field, Bytes> &&
                  !std::is_same_v<Field, std::string> && !std::is_same_v<Field, Lanes>) {
      if (key != "widths") use(key, field);
    }
  });
}

class Shrinker {
 public:
  Shrinker(Request request, const std::function<bool(const Request&)>& still_fails,
           std::size_t& allowance)
      : still_fails_(still_fails), allowance_(allowance) {
    accept(std::move(request));
  }

  Request run() {
    if (script_) {
      ReceiverScript respelt = *script_;
      for (ReceiverScript::Step& step : respelt.steps) step.shortest.clear();
      try_if_different(respelt);
    }
    if (!is_script(best_)) {
      drop_items();
    } else if (drop_from_script(); script_ && script_->steps.size() > 2) {
      ReceiverScript independent = *script_;
      independent.make_earlier_records_whole();
      if (try_if_different(independent)) drop_from_script();
    }
    return best_;
  }

 private:
  void accept(Request request) {
    best_ = std::move(request);
    script_ = ReceiverScript::of(best_);
    if (is_script(best_)) entities_ = entities_in(best_);
  }

  bool try_instead(const Request& candidate) {
    allowance_ -= std::min(allowance_, size_of(candidate) + kCostOfAsking);
    if (!is_lawful(candidate) || !still_fails_(candidate)) return false;
    accept(candidate);
    return true;
  }
  bool try_if_different(const ReceiverScript& script) {
    const Request candidate = script.request();
    return allowance_ > 0 && request_json(candidate) != request_json(best_) &&
           try_instead(candidate);
  }

  bool drop_runs(std::function<std::size_t()> size,
                 const std::function<Request(std::size_t, std::size_t)>& without) {
    return ListShrinker{
        .size = std::move(size),
        .drop = [&](std::size_t first,
                    std::size_t count) { return try_instead(without(first, count)); },
        .may_go_on = [&] { return allowance_ > 0; },
        .gives_up_early = true}
        .run();
  }

  void drop_from_script() {
    for (bool again = true; again && allowance_ > 0;) {
      again = script_ ? drop_types() : drop_list("names");
      again |= drop_runs(
          [&] { return ticks_in(best_).size(); },
          [&](std::size_t first, std::size_t count) { return without_steps(best_, first, count); });
      again |= drop_runs([&] { return entities_.size(); },
                         [&](std::size_t first, std::size_t count) {
                           return edited(best_, {.renumber = [&](Entity entity) {
                                           const bool goes = entity >= entities_[first] &&
                                                             entity <= entities_[first + count - 1];
                                           return goes ? std::nullopt : std::optional(entity);
                                         }});
                         });
      if (script_ && !again) again = drop_entries();
    }
  }

  bool drop_types() {
    const std::size_t kept = script_->poses_alone ? 1 : 0;
    return drop_runs([&] { return script_->types.size() - kept; },
                     [&](std::size_t first, std::size_t count) {
                       ReceiverScript fewer = *script_;
                       fewer.drop_types(kept + first, count);
                       return fewer.request();
                     });
  }

  // All the snapshots' removals and entries count as one list.
  bool drop_entries() {
    const auto drop = [](ReceiverScript& script, std::size_t first, std::size_t count) {
      std::size_t number = 0;
      const auto goes = [&](const auto& /*item*/) { return number++ - first < count; };
      for (MixedSnapshot* snapshot : script.snapshots()) {
        std::erase_if(snapshot->removals, goes);
        std::erase_if(snapshot->entries, goes);
      }
      return number;
    };
    return drop_runs([&] { return drop(*script_, 0, 0); },
                     [&](std::size_t first, std::size_t count) {
                       ReceiverScript fewer = *script_;
                       drop(fewer, first, count);
                       return fewer.request();
                     });
  }

  void drop_items() {
    std::vector<std::string_view> keys;
    best_.visit([&](auto fields) {
      for_each_list(fields, [&](std::string_view key, auto& /*list*/) { keys.push_back(key); });
    });
    for (const std::string_view key : keys) drop_list(key);
  }

  bool drop_list(std::string_view wanted) {
    std::size_t size = 0;
    const auto without = [&](std::size_t first, std::size_t count) {
      return best_.visit([&](auto fields) -> Request {
        for_each_list(fields, [&](std::string_view key, auto& list) {
          if (key != wanted) return;
          size = list.size();
          erase_run(list, first, count);
        });
        return fields;
      });
    };
    return drop_runs([&] { return without(0, 0), size; }, without);
  }

  Request best_;
  std::optional<ReceiverScript> script_;  // the best, if it is for a receiver
  std::vector<Entity> entities_;
  const std::function<bool(const Request&)>& still_fails_;
  std::size_t& allowance_;
};

}  // namespace

bool ListShrinker::run() const {
  bool dropped = false;
  int barren = 0;
  for (std::size_t length = std::bit_ceil(size()); length > 0; length /= 2) {
    ++barren;
    for (std::size_t end = size(); end > 0 && may_go_on();) {
      const std::size_t count = std::min(end, length);
      end -= count;
      if (!drop(end, count)) continue;
      dropped = true;
      barren = 0;
      end = std::min(end, size());
    }
    if (gives_up_early && barren >= 2 && size() / length >= 16) break;
  }
  return dropped;
}

Request shrunk(const Request& request, const std::function<bool(const Request&)>& still_fails,
               std::size_t& allowance) {
  return request.op().part_name().empty() ? request
                                          : Shrinker(request, still_fails, allowance).run();
}

}  // namespace posewire::suite
