#pragma once

#include <span>

#include "protocol/message.hpp"

namespace posewire::suite {

// A codec inside this process, as the protocol sees it. Its requests are valid ones.
class Codec {
 public:
  virtual ~Codec() = default;

  Reply answer(const Request& request);

  virtual std::string name() const = 0;
  virtual std::string version() const { return std::string(kSuiteVersion); }
  virtual bool offers(Op /*op*/) const { return true; }

  // For an operation that it offers, other than `hello` and `sweep`.
  virtual Reply carry_out(const Request& request) = 0;
  // The output of a short sweep. By default it goes through the ordinary operation.
  virtual void sweep_output(const op::Sweep& sweep, std::span<Word> output);
  // An error in calls that have no way to return one, such as those of a sweep.
  virtual std::optional<Reply> taken_error() { return std::nullopt; }

 protected:
  // Calls the overload for the request's operation.
  static Reply dispatch(const Request& request, auto overloads) {
    return request.visit([&]<class T>(const T& asked) -> Reply {
      if constexpr (T::kAbout.part.empty()) {
        return Status::unsupported;
      } else {
        return overloads(asked);
      }
    });
  }
};

}  // namespace posewire::suite
