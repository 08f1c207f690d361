#include "subject/plugin.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "subject/c_codec.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

std::unique_ptr<Codec> load_plugin(const std::string& path) {
  // Without a slash dlopen would search the system's folders, and not this one.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError("cannot load the plugin: " + printable(dlerror()));

  void* entry = dlsym(library, "posewire_codec_entry");
  if (entry == nullptr) {
    throw InputError(
        fmt::format("{} does not export posewire_codec_entry; include posewire/codec.h where "
                    "you define it, so that it has C linkage and is visible",
                    printable(path)));
  }
  auto codec = std::make_unique<CCodec>(reinterpret_cast<decltype(&posewire_codec_entry)>(entry)(),
                                        GuardedMemory::Guard::pages);
  codec->memory().explain_crashes();
  return codec;
}

}  // namespace posewire::suite
