// The rest of `live` is tested against the stand-ins, by live.py.
#include <thread>

#include "helpers.hpp"
#include "live/line.hpp"

namespace posewire::suite {

TEST(Live, AGameThatOutrunsASlowMachineFloodsAndIsNotBlamedForWhatIsDropped) {
  const Endpoint loopback{{127, 0, 0, 1}};
  const LiveOptions options;
  Line line(options);
  line.use(UdpSocket(loopback));
  UdpSocket game(loopback);
  line.peer = game.local();
  const Bytes datagram = {1};
  line.on_packet = [&](const CapturedPacket&) {
    game.send(line.local(), datagram);
    game.send(line.local(), datagram);
    std::this_thread::sleep_for(std::chrono::microseconds(200));  // far below the limit on the rate
  };
  game.send(line.local(), datagram);
  std::string why;
  try {
    for (const Stopwatch bound; bound.elapsed() < Seconds(20);) line.receive();
  } catch (const LineDown& down) {
    why = down.why;
  }
  EXPECT_THAT(why, HasSubstr("faster than they can be read"));
}

}  // namespace posewire::suite
