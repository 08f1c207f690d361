// A request or a reply of any operation. Neither changes once it is made, so copies share it.
#pragma once

#include <bitset>
#include <memory>
#include <utility>

#include "protocol/operations.hpp"

namespace posewire::suite {

using OpSet = std::bitset<kOps>;

class Request {
 public:
  Request() : Request(op::Hello()) {}
  template <class T>
  requires requires { T::kAbout; }
  Request(T fields) : any_(std::make_shared<Operations::AnyRequest>(std::move(fields))) {}

  Op op() const { return Op(any_->index()); }
  // Null if it is another operation's.
  template <class T>
  const T* as() const {
    return std::get_if<T>(any_.get());
  }
  auto visit(auto&& visitor) const { return std::visit(visitor, *any_); }

 private:
  std::shared_ptr<const Operations::AnyRequest> any_;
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
  Reply(Result result)
      : status(Status::ok), any_(std::make_shared<Operations::AnyResult>(std::move(result))) {}

  bool ok() const { return status == Status::ok; }
  bool answered() const { return ok() || status == Status::refused; }
  // These two are for a reply that is ok().
  template <class T>
  const typename T::Result& of() const {
    return std::get<typename T::Result>(*any_);
  }
  auto visit(auto&& visitor) const { return std::visit(visitor, *any_); }

  // Equal, but for the text of a refusal.
  friend bool same_answer(const Reply& a, const Reply& b);

  Status status;
  std::string why;
  std::string error_output;  // the end of a broken adapter's standard error
  bool timed_out = false;

 private:
  std::shared_ptr<const Operations::AnyResult> any_;
};

// The number of results that were due and the number that came, if they differ.
std::optional<std::pair<std::size_t, std::size_t>> miscount(const Request& request,
                                                            const Reply& reply);

struct Exchange {
  Request request;
  Reply reply;
  Reply expected;  // the reference's, where that is known

  bool differs() const { return expected.answered() && !same_answer(reply, expected); }
};

}  // namespace posewire::suite
