#include "vectors/vector_set.hpp"

#include "cases/edges.hpp"
#include "posewire/sender.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {

void VectorSet::add(std::string id, std::vector<Rule> rules, std::string about, Request request,
                    ShapeCell cell) {
  Reply reply = reference_answer(request);
  cases_.push_back({std::move(id), std::move(rules), std::move(about), cell, std::move(request),
                    std::move(reply)});
}

const VectorSet& golden_vectors() {
  static const VectorSet vectors = [] {
    VectorSet set;
    for (const auto add :
         {add_bits_vectors, add_table_vectors, add_rotation_vectors, add_narrowing_vectors,
          add_record_vectors, add_delta_vectors, add_identity_vectors, add_selection_vectors,
          add_receiver_vectors, add_sender_vectors, add_lanes_vectors, add_transform_vectors,
          add_mixed_vectors}) {
      add(set);
    }
    // Later releases' cases come last, so that `vectors requests` keeps its numbers.
    for (const EdgeCases& cases :
         {core_edges(), receiver_edges(), sender_edges(), full_snapshots(kBudgetBits)}) {
      for (const EdgeCase& each : cases) set.add(each.id, each.rules, each.about, each.request);
    }
    return set;
  }();
  return vectors;
}

}  // namespace posewire::suite
