// A target for each parser of our own, in parsers/NAME.cpp, with any seeds in corpus/NAME. An input
// may be refused with an InputError; nothing else may be thrown, and nothing that is printed may
// hold a control character.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "vectors/vector_set.hpp"

namespace posewire::suite {

struct ParserTarget {
  // `seed_from` makes a seed of each of samples().
  ParserTarget(const char* name, void (*run)(std::string_view),
               std::string (*seed_from)(const VectorCase&) = nullptr);
};

void require(bool holds, const char* what);
void require_plain(std::string_view text);
// Short vectors of every operation and chapter.
const std::vector<const VectorCase*>& samples();

}  // namespace posewire::suite
