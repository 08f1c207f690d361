#include "parser_target.hpp"
#include "protocol/game_types.hpp"

namespace posewire::suite {
namespace {

void registry(std::string_view text) {
  const GameTypes types = read_game_types(TextFile::from_memory("input", text));
  std::string listed;
  for (const GameType& type : types.by_index)
    listed += type.name + ' ' + lanes_text(type.lanes) + '\n';
  require_plain(listed);
  const GameTypes again = read_game_types(TextFile::from_memory("listed", "#\n" + listed));
  require(again.manifest_hash == types.manifest_hash && again.lanes() == types.lanes(),
          "a registry reads back");
}

const ParserTarget kRegistryTarget("registry", registry);

}  // namespace
}  // namespace posewire::suite
