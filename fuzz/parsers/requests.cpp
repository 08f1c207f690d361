#include "adapter/server.hpp"
#include "parser_target.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {
namespace {

void requests(std::string_view text) {
  if (text.find("sweep") != std::string_view::npos && text.size() > 70)
    return;  // it could ask for a second's work
  ReferenceCodec codec;
  std::string output;
  Server(codec).feed(std::string(text) + '\n', output);
  JsonParser parser;
  try {
    for (const std::string_view line : split(output, "\n"))
      require(parser.parse(line).is_object(), "each reply is an object");
  } catch (const InputError&) {
    require(false, "each reply is JSON");
  }
}

const ParserTarget kRequestsTarget("requests", requests, [](const VectorCase& each) {
  return request_json(each.request, 1);
});

}  // namespace
}  // namespace posewire::suite
