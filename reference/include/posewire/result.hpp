// How the reference reports bad input: as a value, never as an exception or a partial result.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <variant>

namespace posewire {

struct Error {
  std::string rule;            // the rule that refuses the input, such as "REC-6"
  std::string field;           // such as "slot 7"
  std::size_t bit_offset = 0;  // where the field starts; 0 if the input is not a bit stream
  std::string reason;

  // The same fault, as a later chapter names it.
  Error under(std::string its_rule, std::string its_field) const {
    return {std::move(its_rule), std::move(its_field), bit_offset, reason};
  }
};

// A value or an Error. Test it before taking either.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::move(value)) {}
  Result(Error error) : content_(std::move(error)) {}

  explicit operator bool() const { return std::holds_alternative<T>(content_); }
  const T& operator*() const& { return std::get<T>(content_); }
  T operator*() && { return std::get<T>(std::move(content_)); }
  const T* operator->() const { return &std::get<T>(content_); }
  const Error& error() const { return std::get<Error>(content_); }

 private:
  std::variant<T, Error> content_;
};

}  // namespace posewire
