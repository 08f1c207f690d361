// Offers the values that requests and replies are made of as knobs, and takes their new settings.
#pragma once

#include <map>

#include "knobs/knobs.hpp"
#include "protocol/game_types.hpp"

namespace posewire::suite {

class KnobWalker {
 public:
  explicit KnobWalker(const Turn& turn) : turn_(turn) {}

  // The knobs that are offered while it lives have its place or role.
  class [[nodiscard]] Within {
   public:
    explicit Within(Knob& knob)
        : knob_(knob), role_(knob.role), length_(knob.place.size()), item_(knob.item) {}
    Within(const Within&) = delete;
    Within& operator=(const Within&) = delete;
    ~Within() {
      knob_.role = role_;
      knob_.place.resize(length_);
      knob_.item = item_;
    }

   private:
    friend KnobWalker;
    Within(Knob& knob, std::string_view role, std::string_view place, int item);

    Knob& knob_;
    std::string_view role_;
    std::size_t length_;
    int item_;
  };
  // In a list within a list, the item of the outer one counts.
  Within at(std::string_view place, int item = -1) { return {knob_, knob_.role, place, item}; }
  Within at_item(std::string_view noun, std::size_t number);
  // A pose's count is no item of the list of its slots.
  Within at_lane(const GameType& type, std::size_t lane) {
    return at(type.name_of_lane(lane), static_cast<int>(lane) - (type.table ? 1 : 0));
  }
  Within as(std::string_view role) { return {knob_, role, {}, -1}; }

  std::int64_t offer(Quantity quantity, std::int64_t value, std::int64_t least = INT64_MIN,
                     std::int64_t most = INT64_MAX);
  template <class Number>
  void number(Quantity quantity, Number& value, std::int64_t most = INT64_MAX) {
    value = static_cast<Number>(offer(quantity, value, INT64_MIN, most));
  }
  bool is_kept() { return offer("presence", 1) == 1; }
  // It grows by repeating its items, or `first` if it has none.
  template <class List>
  void length(Quantity quantity, List& list, const typename List::value_type& first) {
    const auto size = static_cast<std::size_t>(offer(quantity, std::ssize(list)));
    if (list.empty()) list.push_back(first);
    for (std::size_t i = 0; list.size() < size; ++i) list.push_back(list[i]);
    list.resize(size, first);
  }

  void width(Width& width);
  void table(Widths& widths);
  void lane(Lane& lane);
  void name(std::string& name);
  void rotation(QuaternionBits& rotation);
  void word(Word& word, int level_bits = Table::MaxBits);
  void pose(Pose& pose);
  void transform(TransformBits& transform);
  // These two are for one lane of a record, and are called within its place.
  void value(const GameType& type, std::size_t lane, Word& value);
  void change(const GameType& type, std::size_t lane, std::optional<Change>& change);
  void values(const GameType& type, Values& values);

 private:
  const Turn& turn_;
  Knob knob_;
};

// Nothing for a request of another kind.
std::optional<Request> walk_records(KnobWalker& walker, const Request& request);
std::optional<Request> walk_receiver(KnobWalker& walker, const Request& request);
void walk_sender(KnobWalker& walker, op::Send& request);

// For each entity of a script, those that take its place, each with its item. It may have none, or
// twins that do all that it does.
using EntityPlan = std::map<Entity, std::vector<std::pair<Entity, int>>>;
EntityPlan walk_entities(KnobWalker& walker, const std::vector<Entity>& entities, Entity least);
std::map<Entity, int> items_in(const EntityPlan& plan);

// Types that no entry names, and whose ids are not among `taken`.
std::vector<std::string> spare_names(std::size_t count, const std::vector<std::string>& taken);

}  // namespace posewire::suite
