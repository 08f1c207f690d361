#include "adapter/plugin.hpp"

#include <fmt/format.h>

#include "platform/programs.hpp"
#include "subject/c_codec.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

std::unique_ptr<Codec> load_plugin(const std::string& path) {
  void* entry = nullptr;
  try {
    entry = load_symbol(path, "posewire_codec_entry");
  } catch (const std::runtime_error& error) {
    throw InputError("cannot load the plugin: " + printable(error.what()));
  }
  if (entry == nullptr) {
    throw InputError(
        fmt::format("{} does not export posewire_codec_entry; include posewire/codec.h where "
                    "you define it, so that it has C linkage and is visible",
                    printable(path)));
  }
  auto codec = std::make_unique<CCodec>(reinterpret_cast<decltype(&posewire_codec_entry)>(entry)());
  codec->memory().explain_crashes();
  return codec;
}

}  // namespace posewire::suite
