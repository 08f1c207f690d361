#include <fmt/format.h>

#include "adapter/plugin.hpp"
#include "adapter/server.hpp"
#include "cli/options.hpp"
#include "mutants/variant_codec.hpp"
#include "platform/console.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

struct ServeArguments {
  std::optional<std::string> plugin;
  std::optional<std::string> mutant;
  std::optional<std::string> hook;
  bool list_mutants = false;
};

std::unique_ptr<Codec> chosen_codec(const ServeArguments& arguments) {
  if (arguments.plugin && (arguments.mutant || arguments.hook))
    throw InputError("--plugin takes neither --mutant nor --hook");
  if (arguments.plugin) return load_plugin(*arguments.plugin);
  if (arguments.hook) {
    const std::optional<Op> hook = Op::find(*arguments.hook);
    if (hook != Op("receive") && hook != Op("mixed_receive"))
      throw InputError("--hook takes receive or mixed_receive");
    return std::make_unique<VariantCodec>(
        arguments.mutant ? find_mutant(*arguments.mutant).variant : Variant(),
        VariantCodec::Terms::game, hook);
  }
  if (arguments.mutant)
    return std::make_unique<VariantCodec>(find_mutant(*arguments.mutant).variant);
  return std::make_unique<ReferenceCodec>();
}

int run_serve_command(const ServeArguments& arguments) {
  if (arguments.list_mutants) {
    for (const Mutant& mutant : all_mutants()) {
      std::vector<std::string> causes;
      for (const Mistake& mistake : mutant.variant) causes.push_back(mistake.cause());
      print(fmt::format("{:<35} {:<7} {}\n", mutant.name, mutant.rule.id(), join(causes, "; ")));
    }
    return 0;
  }
  std::FILE* output = reserve_standard_output();
  serve_standard_input(*chosen_codec(arguments), output);
  return 0;
}

}  // namespace

void add_serve_command(Command& program) {
  Command command = program.subcommand(
      "serve", "Be an adapter for the reference, a plugin or a mutant",
      R"(  echo '{"id":1,"op":"narrow","width":4,"packed":[2149582851]}' | posewire serve
  posewire check -- posewire serve --mutant no-midpoint)");
  const auto arguments = std::make_shared<ServeArguments>();
  command.text("--plugin", "LIBRARY", arguments->plugin, "Serve a codec behind the C interface");
  command.text("--mutant", "NAME", arguments->mutant, "Serve a codec with one deliberate mistake");
  command.text("--hook", "OPERATION", arguments->hook,
               "Be a game's client: offer only receive or mixed_receive, and answer in floats");
  command.flag("--list-mutants", arguments->list_mutants,
               "List the mutants, each with its rule and mistake");
  command.action([arguments] { return run_serve_command(*arguments); });
}

}  // namespace posewire::suite
