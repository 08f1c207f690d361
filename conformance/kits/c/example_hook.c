/* Offers the example as a game's client would be: one hook, which answers in floats. It takes the
 * place of example/plugin.c. */
#include "example/receiver.h"
#include "posewire/codec.h"

const posewire_codec* posewire_codec_entry(void) {
  static const posewire_codec codec = {
      .abi_version = POSEWIRE_ABI_VERSION,
      .struct_size = sizeof(posewire_codec),
      .name = "C example with one hook",
      .version = "1.2.0",
      .receiver_size = receiver_size,
      .receiver_init = receiver_init,
      .receiver_receive = receiver_receive,
      .receiver_holdings = receiver_holdings,
      .receiver_destroy = receiver_destroy,
      .feeds_on = 1,
  };
  return &codec;
}
