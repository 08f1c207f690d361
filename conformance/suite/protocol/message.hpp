// A request or a reply of any operation. Neither changes once it is made, so copies share it.
#pragma once

#include <bitset>
#include <memory>
#include <stdexcept>
#include <utility>

#include "protocol/operations.hpp"

namespace posewire::suite {

using OpSet = std::bitset<kOps>;

// One of several types, shared and constant. A std::variant of them all would do, but each unit
// that made or destroyed one would compile that code for every operation again.
template <class... Each>
class OneOf {
 public:
  OneOf() = default;
  template <class T>
  explicit OneOf(T value) : index_(index_of_type<T>()), value_(kMovers[index_](&value)) {}

  std::size_t index() const { return index_; }
  // Null if it is of another type.
  template <class T>
  const T* as() const {
    return index_ == index_of_type<T>() ? static_cast<const T*>(value_.get()) : nullptr;
  }
  template <class Visitor>
  auto visit(Visitor& visitor) const {
    constexpr std::array kCalls = {&call<Each, Visitor>...};
    return kCalls[index_](value_.get(), visitor);
  }
  bool is_same_object(const OneOf& other) const { return value_ == other.value_; }

 private:
  template <class T>
  static consteval std::size_t index_of_type() {
    std::size_t index = 0;
    while (!std::array{std::is_same_v<T, Each>...}.at(index)) ++index;
    return index;
  }
  template <class T, class Visitor>
  static auto call(const void* value, Visitor& visitor) {
    return visitor(*static_cast<const T*>(value));
  }

  // Each moves a value of its type to the heap. message.cpp defines them.
  using Movers = std::array<std::shared_ptr<const void> (*)(void*), sizeof...(Each)>;
  static const Movers kMovers;

  std::size_t index_ = 0;
  std::shared_ptr<const void> value_;
};

using AnyRequest = Operations::Requests<OneOf>;
using AnyResult = Operations::Results<OneOf>;
template <>
const AnyRequest::Movers AnyRequest::kMovers;
template <>
const AnyResult::Movers AnyResult::kMovers;

class Request {
 public:
  Request() : Request(op::Hello()) {}
  template <class T>
  requires requires { T::kAbout; }
  Request(T fields) : any_(std::move(fields)) {}

  Op op() const { return Op(any_.index()); }
  // Null if it is another operation's.
  template <class T>
  const T* as() const {
    return any_.as<T>();
  }
  auto visit(auto&& visitor) const { return any_.visit(visitor); }

 private:
  AnyRequest any_;
};

// A request of that operation, with every field at its default.
Request blank_request(Op op);

// For a `send` that names no budget, the same with this one; any other request as it is.
Request with_budget(const Request& request, int budget);

enum class Status {
  ok,
  refused,
  unsupported,
  error,
  broken,   // no usable reply: a crash, a hang, a malformed line
  skipped,  // never asked, because the adapter kept breaking
};

class Reply {
 public:
  Reply(Status how = Status::skipped, std::string reason = {})
      : status(how), why(std::move(reason)) {}
  template <class Result>
  requires requires(Result result, void (*field)(const char*, int)) {
    Result::fields(result, field);
  }
  Reply(Result result) : status(Status::ok), any_(std::move(result)) {}

  bool ok() const { return status == Status::ok; }
  bool answered() const { return ok() || status == Status::refused; }
  // These are for a reply that is ok().
  template <class T>
  const typename T::Result& of() const {
    return result<typename T::Result>();
  }
  template <class Result>
  const Result& result() const {
    const auto* held = any_.as<Result>();
    if (held == nullptr) throw std::logic_error("the reply has no such result");
    return *held;
  }
  auto visit(auto&& visitor) const { return any_.visit(visitor); }

  // Equal, but for the text of a refusal.
  friend bool same_answer(const Reply& a, const Reply& b);

  Status status;
  std::string why;
  std::string error_output;  // the end of a broken adapter's standard error
  bool timed_out = false;

 private:
  AnyResult any_;
};

// Whether it has floats for a pose, or values for a record, where the reference has words or bytes.
bool is_in_game_terms(const Reply& reply);
// Whether `got` is the same as `full`, which has every form of each answer, in the forms that `got`
// has and for as long as it was fed.
bool is_a_form_of(const Reply& full, const Reply& got);

// The number of results that were due and the number that came, if they differ.
std::optional<std::pair<std::size_t, std::size_t>> miscount(const Request& request,
                                                            const Reply& reply);

struct Exchange {
  Request request;
  Reply reply;
  Reply expected;  // the reference's, where that is known
  OpSet lacking;   // what the codec does not offer, and so can only show through its receiver

  bool differs() const { return expected.answered() && !same_answer(reply, expected); }
};

}  // namespace posewire::suite
