// The rules of spec/, in its order and its words. A test compares the two.
#pragma once

#include <array>
#include <string_view>

#include "rules/parts.hpp"

namespace posewire::suite {

enum class Level { behaviour, wire, exact, advisory };

struct RuleInfo {
  std::string_view id;
  Level level;
  std::string_view chapter;
  unsigned parts;  // a bit for each Part whose cases can break the rule
  std::string_view sentence;
};

namespace rule_table {

template <class... Parts>
constexpr unsigned in(Parts... parts) {
  return (... | (1U << index_of(parts)));
}
inline constexpr unsigned kEveryPart = in(Part::transport)-1;  // of a codec
// No command can show such a rule on its own.
inline constexpr unsigned kUnobservable = 0;

inline constexpr auto kRows = std::to_array<RuleInfo>({
    {"BIT-1", Level::wire, "bits", in(Part::record),
     "A field is written lowest bit first, each byte fills from its bit 0 upward, and nothing is "
     "aligned."},
    {"BIT-2", Level::wire, "bits",
     in(Part::record, Part::delta, Part::sender, Part::lanes, Part::transform),
     "A writer fills the rest of its last byte with zeros and adds no further byte."},
    {"BIT-3", Level::wire, "bits",
     in(Part::record, Part::delta, Part::receiver, Part::lanes, Part::transform),
     "A reader ignores everything after the last field that it needs."},
    {"BIT-4", Level::wire, "bits", kUnobservable,
     "A reader fails when a field runs past the last byte."},
    {"BIT-5", Level::wire, "bits", in(Part::sender),
     "A writer spells a varint with as few groups as it can."},
    {"BIT-6", Level::wire, "bits", in(Part::receiver),
     "A reader takes a varint's groups lowest first, and accepts spellings longer than needed."},
    {"BIT-7", Level::wire, "bits", in(Part::receiver),
     "A reader refuses a varint whose fifth group is above 0x0F."},
    {"TAB-1", Level::behaviour, "table", in(Part::table),
     "For(list) accepts up to 24 widths from 4 to 10, and gives them to the slots in order."},
    {"TAB-2", Level::behaviour, "table", in(Part::table),
     "A width below 4 or above 10 is refused."},
    {"TAB-3", Level::behaviour, "table", in(Part::table),
     "A list of more than 24 widths is refused."},
    {"TAB-4", Level::behaviour, "table", in(Part::table),
     "Slots past the end of a short list have width 10, so the empty list is Full."},
    {"TAB-5", Level::behaviour, "table", in(Part::table),
     "Uniform(w) gives all 24 slots the width w."},
    {"TAB-6", Level::behaviour, "table", in(Part::table),
     "A table has 25 lanes: 8 bits for the count, then 2 + 3w bits for each slot of width w."},
    {"TAB-7", Level::behaviour, "table", kUnobservable,
     "A table belongs to the replicator, and every entity in a game shares it."},
    {"ROT-1", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "Pack normalises its input first."},
    {"ROT-2", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "The selector is the index of the component with the largest magnitude."},
    {"ROT-3", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "If the dropped component is below zero, all four are negated."},
    {"ROT-4", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "A kept component becomes the nearest of 1,024 levels spread evenly from -R to R."},
    {"ROT-5", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "A word holds the selector in its lowest 2 bits, then the three levels in index order, 10 "
     "bits each."},
    {"ROT-6", Level::exact, "rotation", in(Part::rotation, Part::selection),
     "Among components of equal magnitude, the one with the lowest index is dropped."},
    {"ROT-7", Level::exact, "rotation", in(Part::rotation, Part::selection),
     "A quaternion whose squared length is below T normalises to (0, 0, 0, 1)."},
    {"ROT-8", Level::exact, "rotation", in(Part::rotation, Part::selection),
     "NaN, infinity and overflow get no special treatment."},
    {"ROT-9", Level::exact, "rotation", in(Part::rotation, Part::selection),
     "Pack rounds each operation exactly as written: normalising in binary32, quantising in "
     "binary64."},
    {"ROT-10", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "Unpack turns level n into the component -R + (n / 1023) * 2R."},
    {"ROT-11", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "The dropped component is the positive root of 1 minus the squares of the other three."},
    {"ROT-12", Level::wire, "rotation", in(Part::rotation, Part::selection),
     "Unpack accepts every word: if the three squares exceed 1, the dropped component is 0 and the "
     "result is normalised."},
    {"ROT-13", Level::exact, "rotation", in(Part::rotation, Part::selection),
     "Unpack rounds each operation exactly as written, and always normalises its result."},
    {"ROT-14", Level::behaviour, "rotation", in(Part::rotation),
     "A rotation that is packed and unpacked comes back within the error bound for width 10."},
    {"ROT-15", Level::behaviour, "rotation", in(Part::rotation),
     "The mean signed error of a kept component, packed and unpacked, is at most 0.6 of a step."},
    {"ROT-16", Level::behaviour, "rotation", in(Part::rotation),
     "What a codec packed, it unpacks to a finite quaternion of unit length."},
    {"NAR-1", Level::wire, "narrowing", in(Part::narrowing),
     "Narrowing keeps the selector and shifts each level right by 10 - w, without rounding."},
    {"NAR-2", Level::wire, "narrowing", in(Part::narrowing),
     "A lane holds the selector in its lowest 2 bits, then the three levels in order, w bits "
     "each."},
    {"NAR-3", Level::wire, "narrowing", in(Part::narrowing),
     "Widening puts a level in the middle of its run."},
    {"NAR-4", Level::wire, "narrowing", in(Part::narrowing),
     "Widening ignores any bits above the lane."},
    {"NAR-5", Level::wire, "narrowing", in(Part::narrowing),
     "At width 10, narrowing and widening change nothing."},
    {"NAR-6", Level::behaviour, "narrowing", in(Part::narrowing),
     "Narrowing a widened lane gives the same lane."},
    {"NAR-7", Level::behaviour, "narrowing", in(Part::narrowing),
     "A narrowed word fits in 2 + 3w bits."},
    {"NAR-8", Level::behaviour, "narrowing", in(Part::narrowing),
     "A rotation that is packed, narrowed, widened and unpacked comes back finite, of unit length, "
     "and within the width's error bound."},
    {"NAR-9", Level::behaviour, "narrowing", in(Part::narrowing),
     "At every width, the mean signed error of a kept component is at most 0.6 of a 10-bit step."},
    {"REC-1", Level::behaviour, "record", in(Part::record),
     "A record is 8 bits plus 2 + 3w for each of the 24 slots, whatever its count."},
    {"REC-2", Level::wire, "record", in(Part::record, Part::table),
     "A record starts with the count, in 8 bits, exactly as it is stored."},
    {"REC-3", Level::wire, "record", in(Part::record),
     "All 24 slots follow in order, each narrowed to its own width, whatever the count says."},
    {"REC-4", Level::wire, "record", in(Part::record),
     "A decoder widens all 24 lanes, each at its slot's width, whatever the count says."},
    {"REC-5", Level::wire, "record", in(Part::record),
     "A decoder lowers a count above 24 to 24, and keeps any other."},
    {"REC-6", Level::wire, "record", in(Part::record), "A record that is cut short is refused."},
    {"REC-7", Level::behaviour, "record", in(Part::record),
     "Identical poses give identical bits, whatever was encoded before."},
    {"REC-8", Level::behaviour, "record", in(Part::record),
     "Decoding a record gives its count and each slot narrowed and widened, and encoding that "
     "gives the same bits."},
    {"REC-9", Level::behaviour, "record", in(Part::record),
     "Poses that differ only below each slot's width give the same record."},
    {"REC-10", Level::behaviour, "record", in(Part::record),
     "Changing one slot of a pose changes no other slot of what is decoded."},
    {"REC-11", Level::behaviour, "record", in(Part::record),
     "A decoder refuses its own encoder's record once that is cut short."},
    {"DEL-1", Level::wire, "delta", in(Part::delta, Part::sender),
     "For each of the 25 lanes in order, a delta holds a 0 bit if the lane is equal, or else a 1 "
     "bit followed at once by the whole new lane."},
    {"DEL-2", Level::wire, "delta", in(Part::delta),
     "A decoder takes each flagged lane from the delta and every other lane from the baseline."},
    {"DEL-3", Level::wire, "delta", in(Part::delta),
     "The count is a lane like any other, so a value above 24 passes through a delta unchanged."},
    {"DEL-4", Level::wire, "delta", in(Part::delta),
     "A decoder accepts a flagged lane that holds the baseline's value."},
    {"DEL-5", Level::wire, "delta", in(Part::delta),
     "A delta, a baseline or a current record that is cut short is refused."},
    {"DEL-6", Level::behaviour, "delta", in(Part::delta),
     "A delta costs 25 bits plus the lanes that changed."},
    {"DEL-7", Level::behaviour, "delta", in(Part::delta),
     "A bone whose lane did not change costs one bit, at every width."},
    {"DEL-8", Level::behaviour, "delta", in(Part::delta),
     "Applying a delta to its baseline gives the current record, bit for bit."},
    {"DEL-9", Level::behaviour, "delta", in(Part::delta),
     "A codec refuses its own delta, baseline or current record once that is cut short."},
    {"IDN-1", Level::wire, "identity", in(Part::identity),
     "The type name starts with Vixen.Net.Animation.NetworkBones, and for Full that is all of it."},
    {"IDN-2", Level::wire, "identity", in(Part::identity),
     "The suffix is [, then one character for each of the 24 slots in order (4 to 9, or A for 10), "
     "then ]."},
    {"IDN-3", Level::wire, "identity", in(Part::identity),
     "A TypeId is the 32-bit FNV-1a hash of the type's name."},
    {"IDN-4", Level::wire, "identity", in(Part::identity),
     "The name is hashed as UTF-16 code units, and all 16 bits of each are xored in at once."},
    {"IDN-5", Level::wire, "identity", in(Part::identity),
     "A name that hashes to 0 has the TypeId 1."},
    {"IDN-6", Level::wire, "identity", in(Part::identity),
     "A registry orders its types by ascending unsigned TypeId, and a type's position is its wire "
     "index."},
    {"IDN-7", Level::behaviour, "identity", in(Part::identity),
     "A registry refuses two types with the same TypeId."},
    {"IDN-8", Level::wire, "identity", in(Part::identity),
     "The ManifestHash is FNV-1a over the four bytes of each TypeId, low byte first, in wire "
     "order."},
    {"IDN-9", Level::wire, "identity", in(Part::identity),
     "The empty registry's ManifestHash is 2166136261, and a ManifestHash of 0 stays 0."},
    {"IDN-10", Level::behaviour, "identity", in(Part::identity),
     "Full keeps the bare name and its id however it is spelt, and equal tables have equal names "
     "and ids."},
    {"IDN-11", Level::behaviour, "identity", in(Part::identity),
     "Any other table appends a suffix of its own to the bare name, and so changes the TypeId and "
     "the ManifestHash."},
    {"IDN-12", Level::behaviour, "identity", in(Part::identity),
     "The order of registration changes neither the wire indices nor the ManifestHash."},
    {"IDN-13", Level::behaviour, "identity", kUnobservable,
     "Peers may talk only if their ManifestHashes are equal."},
    {"SEL-1", Level::wire, "selection", in(Part::selection),
     "Slot i carries the packed rotation of joint selection[i]."},
    {"SEL-2", Level::behaviour, "selection", in(Part::selection),
     "A captured pose's count is the selection's length, or 24 if that is less."},
    {"SEL-3", Level::wire, "selection", in(Part::selection),
     "A slot whose joint the rig lacks holds the packed identity."},
    {"SEL-4", Level::wire, "selection", in(Part::selection),
     "The slots of a captured pose past its count hold the word 0."},
    {"SEL-5", Level::wire, "selection", in(Part::selection),
     "For each slot i below the count, the selection's length and 24, in order, joint selection[i] "
     "takes the unpacked slot."},
    {"SEL-6", Level::wire, "selection", in(Part::selection),
     "Apply skips joints that the rig lacks, and leaves the bits of every other joint untouched."},
    {"SEL-7", Level::behaviour, "selection", in(Part::selection),
     "Apply reports a mismatch exactly when the pose's count differs from the selection's full "
     "length."},
    {"SEL-8", Level::behaviour, "selection", in(Part::selection),
     "Rigs that number their joints differently give the same pose, if their selections list the "
     "same joints in the same order."},
    {"SEL-9", Level::wire, "selection", kUnobservable,
     "The default selection lists the joints breadth first from the roots, and stops at 24."},
    {"SEL-10", Level::behaviour, "selection", in(Part::selection),
     "Each slot below a captured pose's count holds the codec's own packing of its joint, or of "
     "the identity if the rig lacks that joint."},
    {"SEL-11", Level::behaviour, "selection", in(Part::selection),
     "Apply gives each joint that it poses the codec's own unpacking of its slot, and leaves the "
     "bits of every other joint untouched."},
    {"RCV-1", Level::wire, "snapshot", in(Part::receiver),
     "A receiver reads the tick, then the removals, then the entries, and applies them in that "
     "order."},
    {"RCV-2", Level::wire, "snapshot", in(Part::receiver),
     "Once a snapshot has been applied, one whose tick is not after the last applied tick is "
     "stale: nothing past its tick is read, and nothing changes."},
    {"RCV-3", Level::wire, "snapshot", in(Part::receiver),
     "Tick a is after tick b when a - b, as a signed 32-bit number, is above 0."},
    {"RCV-4", Level::wire, "snapshot", in(Part::receiver),
     "A removal drops the entity and its history, and removing an unknown entity is no error."},
    {"RCV-5", Level::wire, "snapshot", in(Part::receiver),
     "Each record becomes its entity's pose, in order of arrival, even if an earlier one was "
     "captured later."},
    {"RCV-6", Level::wire, "snapshot", in(Part::receiver),
     "A record was captured at the tick minus its age, and a delta's baseline is that entity's "
     "record captured distance ticks before that."},
    {"RCV-7", Level::wire, "snapshot", in(Part::receiver),
     "An entity's history is its last 16 records in order of arrival, repeats included."},
    {"RCV-8", Level::wire, "snapshot", in(Part::receiver),
     "If several records in the history have the wanted capture tick, the oldest is the baseline."},
    {"RCV-9", Level::wire, "snapshot", in(Part::receiver),
     "A snapshot that is cut short is refused."},
    {"RCV-10", Level::wire, "snapshot", in(Part::receiver),
     "A snapshot that names a wire index outside the registry is refused."},
    {"RCV-11", Level::wire, "snapshot", in(Part::receiver),
     "A snapshot with a delta whose baseline is not in the entity's history is refused."},
    {"RCV-12", Level::wire, "snapshot", in(Part::receiver),
     "A refused snapshot is never acknowledged."},
    {"SND-1", Level::wire, "snapshot", in(Part::sender),
     "A snapshot parses, carries the tick of its step and the right wire index, is padded with "
     "zeros, and is at most one byte over the budget."},
    {"SND-2", Level::wire, "snapshot", in(Part::sender),
     "Each record is exactly its entity's record at its capture tick, no live entity is listed as "
     "removed, and none that has gone gets a record."},
    {"SND-3", Level::wire, "snapshot", in(Part::sender),
     "A delta's baseline was carried by a snapshot that has been acknowledged, and is among the "
     "last 16 records sent for that entity."},
    {"SND-4", Level::wire, "snapshot", in(Part::sender),
     "A delta is sent only if it is strictly shorter than the record, not counting its 4 distance "
     "bits."},
    {"SND-5", Level::wire, "snapshot", in(Part::sender),
     "If an entity's record was captured and sent on the previous tick and is acknowledged, and a "
     "delta from it would be shorter, any record for that entity is a delta."},
    {"SND-6", Level::wire, "snapshot", in(Part::sender),
     "An entity that was sent and has gone is listed as removed on every tick, until a snapshot "
     "that lists it is acknowledged."},
    {"SND-7", Level::wire, "snapshot", in(Part::sender),
     "While every snapshot so far was acknowledged in the next step and everything has always "
     "fitted, the receiver holds the sender's poses and an unchanged record is not sent again."},
    {"SND-8", Level::wire, "snapshot", in(Part::sender),
     "While everything fits, a current record that equals none acknowledged for its entity is sent "
     "at least once in every 20 steps."},
    {"SND-9", Level::advisory, "snapshot", in(Part::sender),
     "After 20 steps with no change, each acknowledged promptly, a receiver that got every "
     "snapshot holds exactly the sender's world."},
    {"SND-10", Level::wire, "snapshot", in(Part::sender),
     "If some live entity's record equals none yet sent for it, and there is room, the snapshot "
     "carries at least one record."},
    {"SND-11", Level::wire, "snapshot", in(Part::sender),
     "Once a world stops changing and each snapshot is acknowledged promptly, all of it arrives "
     "within 20 steps, or as many steps as it has entities if that is more."},
    {"SND-12", Level::advisory, "snapshot", in(Part::sender),
     "While the same entities are live, one whose record equals none yet sent for it gets a record "
     "within 20 steps, or as many steps as there are entities if that is more."},
    {"LAN-1", Level::wire, "lanes", in(Part::lanes),
     "For each lane in order, a delta holds a 0 bit if the lane is equal, or else a 1 bit and the "
     "change, which for a plain lane is its new value."},
    {"LAN-2", Level::wire, "lanes", in(Part::lanes),
     "An offset lane of 8 bits or fewer is coded as a plain one."},
    {"LAN-3", Level::wire, "lanes", in(Part::lanes),
     "An offset lane's change is a 2-bit size and a field: the difference in zigzag form in 4, 8 "
     "or 16 bits, or else the new value."},
    {"LAN-4", Level::wire, "lanes", in(Part::lanes),
     "An encoder takes the difference without wrapping."},
    {"LAN-5", Level::wire, "lanes", in(Part::lanes),
     "An encoder takes the first size that holds, and size 2 only in a lane wider than 16 bits."},
    {"LAN-6", Level::wire, "lanes", in(Part::lanes),
     "A decoder adds the difference to the baseline's value modulo 2^width."},
    {"LAN-7", Level::wire, "lanes", in(Part::lanes),
     "A decoder accepts a larger size than is needed, size 2 in any lane that has sizes, and a "
     "change that gives the old value."},
    {"LAN-8", Level::wire, "lanes", in(Part::lanes),
     "A delta, a baseline or a current record that is cut short is refused, and nothing else is."},
    {"LAN-9", Level::behaviour, "lanes", in(Part::lanes),
     "Applying a delta of any lanes to its baseline gives the current record, bit for bit."},
    {"LAN-10", Level::behaviour, "lanes", in(Part::lanes),
     "An equal lane costs one bit, and a changed one at most 3 bits more than its width."},
    {"TRF-1", Level::wire, "transform", in(Part::transform),
     "A transform's lanes are x, y and z, the rotation's selector and three levels, and the "
     "teleport counter, with the widths and kinds above."},
    {"TRF-2", Level::wire, "transform", in(Part::transform),
     "A position becomes the nearest of 65,536 levels spread evenly from -1000 to 1000."},
    {"TRF-3", Level::exact, "transform", in(Part::transform),
     "Encoding a transform rounds each operation exactly as written, for a position in binary64, "
     "and a NaN position becomes level 0."},
    {"TRF-4", Level::wire, "transform", in(Part::transform),
     "Level n is decoded as the position -1000 + (n / 65535) * 2000."},
    {"TRF-5", Level::exact, "transform", in(Part::transform),
     "Decoding a transform rounds each operation exactly as written, for a position in binary64 "
     "and then once to binary32."},
    {"TRF-6", Level::wire, "transform", in(Part::transform),
     "The rotation travels as its packed word, never narrowed, and is decoded by unpacking it."},
    {"TRF-7", Level::wire, "transform", in(Part::transform),
     "The teleport counter is carried as it is, from 0 to 255."},
    {"TRF-8", Level::wire, "transform", in(Part::transform),
     "A transform's record that is cut short is refused."},
    {"TRF-9", Level::wire, "transform", in(Part::transform), "A mask outside 1 to 15 is refused."},
    {"TRF-10", Level::wire, "transform", in(Part::transform),
     "The lanes of the parts that a mask lacks are left out, and the counter's never is."},
    {"TRF-11", Level::wire, "transform", in(Part::transform),
     "On decoding, the parts that a mask lacks keep what the entity held, or are +0 and (0, 0, 0, "
     "1) if it held no transform."},
    {"TRF-12", Level::wire, "transform", in(Part::transform),
     "The type name is Vixen.Net.Motion.NetworkTransform, and any mask but 15 appends [, its "
     "letters in the order XYZR, and ]."},
    {"TRF-13", Level::behaviour, "transform", in(Part::transform),
     "A position from -1000 to 1000 that is encoded and decoded comes back within 0.016."},
    {"TRF-14", Level::behaviour, "transform", in(Part::transform),
     "A transform's rotation and teleport counter come back from encoding and decoding, the "
     "rotation within the bound of ROT-14 and of unit length."},
    {"MIX-1", Level::wire, "mixed", in(Part::mixed),
     "An entry is read with the lanes of the type that has its wire index, and entries may come in "
     "any order."},
    {"MIX-2", Level::wire, "mixed", in(Part::mixed),
     "A record becomes its entity's record of that type, as the bits that arrived, and the "
     "entity's other types stay as they are."},
    {"MIX-3", Level::wire, "mixed", in(Part::mixed),
     "Each entity has a history of 16 records for each type, and a delta's baseline is in that of "
     "its own type."},
    {"MIX-4", Level::wire, "mixed", in(Part::mixed),
     "A removal drops the entity's record and history of every type."},
    {"MIX-5", Level::wire, "mixed", in(Part::mixed),
     "A snapshot with an entry of a type whose lanes the receiver does not know is refused."},
    {"MIX-6", Level::wire, "mixed", in(Part::mixed),
     "The engine's own types have the lanes and priorities of this table."},
    {"MIX-7", Level::wire, "mixed", in(Part::mixed),
     "A receiver of mixed snapshots keeps the rules of a receiver of poses, for each entity and "
     "type."},
    {"NET-1", Level::wire, "transport", in(Part::transport),
     "A connection opens with a request, a challenge, a response and an accept, which all carry "
     "the client's salt, and the client repeats its part until it is answered."},
    {"NET-2", Level::wire, "transport", in(Part::transport),
     "A server answers no request shorter than 64 bytes, and no response with a cookie that it did "
     "not give to that salt, address and port."},
    {"NET-3", Level::wire, "transport", in(Part::transport),
     "A datagram has at most 1,200 bytes, and a longer message goes in fragments, which its "
     "receiver joins in any order and delivers only when all have come."},
    {"NET-4", Level::wire, "transport", in(Part::transport),
     "A datagram on channel 0 or 1 is receipted, and is sent again until it is."},
    {"NET-5", Level::wire, "transport", in(Part::transport),
     "Once the client is welcomed, each peer answers a ping with a pong that has the ping's "
     "number."},
    {"NET-6", Level::wire, "transport", in(Part::transport),
     "A peer goes on answering until its connection is closed, whatever snapshots or "
     "acknowledgements it is sent."},
    {"NET-7", Level::wire, "transport", in(Part::transport),
     "Once it is accepted, a client sends its join, with at most 512 bytes of credentials and "
     "16 of token."},
    {"NET-8", Level::wire, "transport", in(Part::transport),
     "A server that has room welcomes a join that has its protocol and its content hash, and "
     "credentials that it takes."},
    {"NET-9", Level::wire, "transport", in(Part::transport),
     "A server rejects a join whose content hash differs from its own in any bit, and gives reason "
     "2."},
    {"NET-10", Level::wire, "transport", in(Part::transport),
     "A server sends no snapshot to a client whose join it has not accepted."},
    {"NET-11", Level::wire, "transport", in(Part::transport),
     "The content hash is not 0, and a ManifestHash in it is that of the game's registry."},
    {"NET-12", Level::wire, "transport", in(Part::transport),
     "A client reads poses with the table of the game's registry."},
    {"NET-13", Level::advisory, "transport", in(Part::transport),
     "No two different snapshots to one client have the same tick."},
    {"NET-14", Level::advisory, "transport", in(Part::transport),
     "An entity that is still listed as removed gets no delta against a record which that removal "
     "drops."},
    {"NET-15", Level::advisory, "transport", in(Part::transport),
     "A server counts the copies that it resends among the 16 records of a client's history."},
    {"NET-16", Level::advisory, "transport", kUnobservable,
     "A client survives a disconnect or a deny."},
    {"NET-17", Level::advisory, "transport", kUnobservable, "A peer ignores an empty datagram."},
    {"NET-18", Level::advisory, "transport", kUnobservable,
     "Channel 0 delivers a message whose fragments have all come, in whatever order."},
    {"NET-19", Level::advisory, "transport", kUnobservable,
     "A client that returns with its token, but without its state, is sent every record."},
    {"PRO-1", Level::behaviour, "adapter-protocol", kEveryPart,
     "An adapter answers each request with one well-formed line, in order and in time."},
    {"PRO-2", Level::behaviour, "adapter-protocol", kEveryPart,
     "An adapter carries out every operation that its hello lists."},
    {"PRO-3", Level::wire, "adapter-protocol", in(Part::rotation, Part::narrowing, Part::transform),
     "A sweep gives the same outputs as the operation that it runs."},
});

}  // namespace rule_table
}  // namespace posewire::suite
