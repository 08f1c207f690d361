#include "vectors/vector_set.hpp"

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
          add_receiver_vectors, add_sender_vectors}) {
      add(set);
    }
    return set;
  }();
  return vectors;
}

}  // namespace posewire::suite
