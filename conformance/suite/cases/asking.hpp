// From a vector or a drawn request to the requests that one codec is really asked.
//
// Operations that do the same work share their cases: what `delta_decode` is asked, `lanes_decode`
// is asked too. A decoder that a codec lacks is asked through its receiver, with the case wrapped
// in a snapshot. And under a layout, each request is written again for that layout.
#pragma once

#include <string>
#include <vector>

#include "cases/shape_cell.hpp"
#include "rules/scope.hpp"

namespace posewire::suite {

struct NamedRequest {
  std::string id;
  Request request;
  // These two are set for a vector that is asked as it is.
  Reply expected;
  ShapeCell cell;
};

class Asking {
 public:
  // `offered` are the codec's operations of the scope's role.
  Asking(const Scope& scope, const OpSet& offered, int budget);

  // Their ids are `id`, with "/as/OPERATION" for another operation and "/relaid" for another
  // layout.
  void add(const std::string& id, const Request& request, std::vector<NamedRequest>& to) const;
  // Whether a request of that operation can lead to any.
  bool has_use_for(Op op) const;

  // The other operations that a request of this one can become.
  static std::vector<Op> others_for(Op op);

 private:
  bool wants(Op from, Op to) const;

  GameLayout layout_;
  OpSet offered_;
  OpSet asked_;
  int budget_;
};

// The same question for one of others_for(), where it can be put that way.
std::optional<Request> as_operation(const Request& request, Op op);

}  // namespace posewire::suite
