// The golden vectors, in memory. Every expected reply is the reference's.
#pragma once

#include <deque>
#include <initializer_list>
#include <string>
#include <vector>

#include "cases/shape_cell.hpp"
#include "protocol/message.hpp"
#include "rules/rules.hpp"
#include "support/random.hpp"

namespace posewire::suite {

struct VectorCase {
  std::string id;  // "chapter/...": it never changes, and is never used for another input
  std::vector<Rule> rules;
  std::string about;
  ShapeCell cell;
  Request request;
  Reply reply;

  std::string_view chapter() const { return std::string_view(id).substr(0, id.find('/')); }
};

inline constexpr auto kChapters = std::to_array<std::string_view>(
    {"bits", "table", "rotation", "narrowing", "record", "delta", "identity", "selection",
     "snapshot", "lanes", "transform", "mixed"});
// A folder that 1.0.0 wrote has only these.
inline constexpr std::size_t kChaptersOf100 = 9;

class VectorSet {
 public:
  void add(std::string id, std::vector<Rule> rules, std::string about, Request request,
           ShapeCell cell = {});
  const std::deque<VectorCase>& cases() const { return cases_; }

 private:
  std::deque<VectorCase> cases_;
};

// Made on first use, in the order of kChapters.
const VectorSet& golden_vectors();

void add_bits_vectors(VectorSet& set);
void add_table_vectors(VectorSet& set);
void add_rotation_vectors(VectorSet& set);
void add_narrowing_vectors(VectorSet& set);
void add_record_vectors(VectorSet& set);
void add_delta_vectors(VectorSet& set);
void add_identity_vectors(VectorSet& set);
void add_selection_vectors(VectorSet& set);
void add_receiver_vectors(VectorSet& set);
void add_sender_vectors(VectorSet& set);
void add_sender_limit_vectors(VectorSet& set);
void add_lanes_vectors(VectorSet& set);
void add_transform_vectors(VectorSet& set);
void add_mixed_vectors(VectorSet& set);

}  // namespace posewire::suite
