// A constructor for each operation's request.
#pragma once

#include "protocol/message.hpp"

namespace posewire::suite::ask {

Request table(TableSpelling spelling);
Request table(Widths widths);
Request uniform(int width);
Request type_id(std::string name);
Request manifest(std::vector<TypeEntry> types);
Request pack(std::vector<QuaternionBits> quaternions);
Request unpack(std::vector<Word> packed);
Request narrow(int width, std::vector<Word> packed);
Request widen(int width, std::vector<Word> narrowed);
Request encode(Widths widths, const Pose& pose);
Request decode(Widths widths, Bytes record);
Request delta_encode(Widths widths, Bytes baseline, Bytes current);
Request delta_decode(Widths widths, Bytes baseline, Bytes delta);
Request capture(std::vector<QuaternionBits> rig, std::vector<int> selection);
Request apply(std::vector<QuaternionBits> rig, std::vector<int> selection, const Pose& pose);
Request receive(Widths widths, std::vector<std::string> names, std::vector<Bytes> snapshots);
Request send(Widths widths, std::vector<std::string> names, std::vector<SendStep> steps);
Request sweep(const Sweep& sweep);

}  // namespace posewire::suite::ask
