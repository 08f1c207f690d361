// Stands in for RapidCheck where it cannot be had. Properties compile, and are reported as skipped.
#pragma once

#include <gtest/gtest.h>

namespace rc {

inline constexpr int kNominalSize = 100;

template <class T>
struct Gen {
  T operator*() const { return {}; }
};

namespace gen {

template <class T>
Gen<T> arbitrary() {
  return {};
}

template <class T>
Gen<T> inRange(T /*least*/, T /*end*/) {
  return {};
}

template <class T>
Gen<T> resize(int /*size*/, Gen<T> generator) {
  return generator;
}

}  // namespace gen
}  // namespace rc

#define RC_ASSERT(...) static_cast<void>(__VA_ARGS__)
#define RC_PRE(...) static_cast<void>(__VA_ARGS__)
#define RC_GTEST_PROP(suite, name, parameters)                          \
  TEST(suite, name) { GTEST_SKIP() << "this build has no RapidCheck"; } \
  [[maybe_unused]] static void suite##_##name##_property parameters
