// Requests and replies of spec/adapter-protocol.md. One struct holds the fields of every
// operation; operations.cpp says which ones each uses.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "posewire/identity.hpp"
#include "posewire/rotation.hpp"
#include "posewire/snapshot.hpp"

namespace posewire::suite {

// Each comes after those that it is built on.
enum class Op {
  hello,
  table,
  type_id,
  manifest,
  pack,
  unpack,
  narrow,
  widen,
  encode,
  decode,
  delta_encode,
  delta_decode,
  capture,
  apply,
  receive,
  send,
  sweep
};
inline constexpr std::size_t kOps = static_cast<std::size_t>(Op::sweep) + 1;

using Widths = std::vector<int>;
using QuaternionBits = std::array<Word, 4>;

inline Quaternion to_floats(const QuaternionBits& bits) { return std::bit_cast<Quaternion>(bits); }
inline QuaternionBits to_bits(const Quaternion& q) { return std::bit_cast<QuaternionBits>(q); }

// A pose replicator if it has widths, else a named type.
struct TypeEntry {
  std::optional<Widths> widths;
  std::string name;
};

struct EntityPose {
  Entity entity = 0;
  Pose pose;
  bool operator==(const EntityPose&) const = default;
};

struct SendStep {
  Tick tick = 0;
  std::vector<Tick> acks;
  std::vector<EntityPose> poses;
};

enum class StepOutcome { applied, stale, refused };
inline constexpr std::array<std::string_view, 3> kStepOutcomeNames = {"applied", "stale",
                                                                      "refused"};

struct ReceiveStep {
  StepOutcome outcome = StepOutcome::applied;
  std::vector<EntityPose> poses;
  bool operator==(const ReceiveStep&) const = default;
};

struct Sweep {
  Op of = Op::narrow;
  int width = 0;  // 0 for pack and unpack
  Word start = 0;
  Word count = 0;
  bool operator==(const Sweep&) const = default;
};

// A table as the `table` operation asks for it, valid or not.
struct TableSpelling {
  Widths widths;
  std::optional<int> uniform;
};

struct Request {
  Op op = Op::hello;
  int protocol = 1;
  TableSpelling spelling;
  Widths widths;
  Width width;
  std::vector<QuaternionBits> quaternions;  // also the rig
  std::vector<Word> words;                  // packed or narrowed
  Pose pose;
  Bytes baseline;
  Bytes bytes;  // also the current record, and the delta
  std::string name;
  std::vector<TypeEntry> types;
  std::vector<int> selection;
  std::vector<std::string> names;
  std::vector<Bytes> snapshots;
  std::vector<SendStep> steps;
  Sweep sweep;
};

enum class Status {
  ok,
  refused,
  unsupported,
  error,
  broken,   // no usable reply: a crash, a hang, a malformed line
  skipped,  // never asked, because the adapter kept breaking
};

struct SweepDigest {
  std::uint64_t xxh3 = 0;
  std::optional<std::uint64_t> raw_bytes;  // set if the reply was `raw`
  bool operator==(const SweepDigest&) const = default;
};

struct Reply {
  Status status = Status::ok;
  std::string why;
  std::string error_output;  // the end of a broken adapter's standard error
  bool timed_out = false;
  int protocol = 1;
  std::string name;  // the codec's, or the type's
  std::string version;
  std::vector<std::string> ops;
  std::vector<int> widths;
  std::vector<int> lanes;
  Word hash = 0;            // a TypeId or a ManifestHash
  std::vector<Word> words;  // packed, narrowed, or type ids
  std::vector<QuaternionBits> quaternions;
  Pose pose;
  Bytes bytes;
  Word bits = 0;
  bool mismatch = false;
  std::vector<ReceiveStep> steps;
  std::vector<std::optional<Bytes>> snapshots;
  SweepDigest digest;

  bool ok() const { return status == Status::ok; }
  bool operator==(const Reply&) const = default;
};

struct Exchange {
  Request request;
  Reply reply;
};

Reply reply_with(Status status, std::string why = {});
// Equal, but for the text of a refusal.
bool same_answer(const Reply& a, const Reply& b);

// These take widths and names that are known to be valid.
Table table_of(const Widths& widths);
Width width_of(int bits);
Replicator replicator_of(const Request& request);

Widths widths_of(const Table& table);
Result<Table> table_of(const TableSpelling& spelling);
Result<Registry> registry_of(const std::vector<TypeEntry>& types);
// The registry's types for `receive` and `send`.
std::vector<TypeEntry> connection_types(const Request& request);

}  // namespace posewire::suite
