// The one description of each operation: its name, part, fields, and the Codec's method for it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/codec.hpp"
#include "protocol/part.hpp"

namespace posewire::suite {

// A Pose, TableSpelling, Sweep or SweepDigest spreads over several JSON members, and has no key.
template <class Message, class... Types>
struct FieldOf {
  std::string_view key;
  std::variant<Types Message::*...> member;
};

using RequestField =
    FieldOf<Request, int, TableSpelling, Width, std::vector<int>, std::vector<Word>,
            std::vector<QuaternionBits>, Pose, Bytes, std::string, std::vector<TypeEntry>,
            std::vector<std::string>, std::vector<Bytes>, std::vector<SendStep>, Sweep>;
using ReplyField =
    FieldOf<Reply, int, Word, bool, std::string, std::vector<std::string>, std::vector<int>,
            std::vector<Word>, std::vector<QuaternionBits>, Pose, Bytes, std::vector<ReceiveStep>,
            std::vector<std::optional<Bytes>>, SweepDigest>;

struct Operation {
  Op op;
  std::string_view name;
  std::optional<Part> part;
  Reply (Codec::*answer)(const Request&);
  std::vector<RequestField> request;
  std::vector<ReplyField> result;
};

std::span<const Operation> operations();
inline const Operation& operation(Op op) { return operations()[index_of(op)]; }
inline std::string_view name_of(Op op) { return operation(op).name; }
std::optional<Op> find_op(std::string_view name);

// For any request but `hello`.
Part part_of(const Request& request);

}  // namespace posewire::suite
