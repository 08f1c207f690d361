// The operations of spec/adapter-protocol.md.
//
// Each is a struct that is its request, with the type of its results inside. `fields` lists the
// members once, and reading and writing JSON, measuring and shrinking all follow from that list.
// Where both have items(), a reply must have as many as its request.
#pragma once

#include <compare>

#include "protocol/identity_operations.hpp"
#include "protocol/record_operations.hpp"
#include "protocol/rotation_operations.hpp"
#include "protocol/snapshot_operations.hpp"
#include "protocol/transform_operations.hpp"
#include "support/version.hpp"

namespace posewire::suite {
namespace op {

struct Hello {
  static constexpr About kAbout = {"hello"};
  int protocol = kProtocolVersion;
  static void fields(auto& it, auto field) { field("protocol", it.protocol); }
  struct Result {
    int protocol = kProtocolVersion;
    std::string name;
    std::string version;
    std::vector<std::string> ops;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("protocol", it.protocol);
      field("name", it.name);
      field("version", it.version);
      field("ops", it.ops);
    }
  };
};

struct Sweep {
  static constexpr About kAbout = {"sweep"};
  Swept of = Swept::narrow;
  int width = 0;  // 0 if it has none
  Word start = 0;
  Word count = 0;
  bool has_width() const { return of == Swept::narrow || of == Swept::widen; }
  bool operator==(const Sweep&) const = default;
  static void fields(auto& it, auto field) {
    field("of", it.of);
    if (it.has_width()) field("width", it.width);
    field("start", it.start);
    field("count", it.count);
  }
  struct Result {
    Digest xxh3;
    std::optional<std::uint64_t> raw;  // so many bytes are still to come
    bool came_raw = false;
    bool operator==(const Result& other) const { return xxh3 == other.xxh3; }
    static void fields(auto& it, auto field) {
      field("raw", it.raw);
      if (!it.raw) field("xxh3", it.xxh3);
    }
  };
};

}  // namespace op

template <class... Each>
struct OperationList {
  template <template <class...> class Holder>
  using Requests = Holder<Each...>;
  template <template <class...> class Holder>
  using Results = Holder<typename Each::Result...>;
  static constexpr std::array<op::About, sizeof...(Each)> kAbout = {Each::kAbout...};
};

// Each comes after those that it is built on.
using Operations =
    OperationList<op::Hello, op::Table, op::TypeId, op::Manifest, op::Pack, op::Unpack, op::Narrow,
                  op::Widen, op::Encode, op::Decode, op::DeltaEncode, op::DeltaDecode, op::Capture,
                  op::Apply, op::Receive, op::Send, op::LanesEncode, op::LanesDecode,
                  op::TransformType, op::TransformEncode, op::TransformDecode, op::Type,
                  op::MixedReceive, op::Sweep>;
inline constexpr std::size_t kOps = Operations::kAbout.size();

class Op {
 public:
  // A name that is not in the list does not compile.
  consteval Op(const char* name) {
    while (Operations::kAbout.at(index_).name != name) ++index_;
  }
  explicit constexpr Op(std::size_t index) : index_(index) {}
  static std::vector<Op> all();
  static std::optional<Op> find(std::string_view name);

  std::size_t index() const { return index_; }
  std::string_view name() const { return Operations::kAbout[index_].name; }
  std::string_view part_name() const { return Operations::kAbout[index_].part; }
  Role role() const { return Operations::kAbout[index_].role; }
  bool serves(Role wanted) const {
    return wanted == Role::both || role() == Role::both || role() == wanted;
  }
  auto operator<=>(const Op&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm

 private:
  std::size_t index_ = 0;
};

}  // namespace posewire::suite
