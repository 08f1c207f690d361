// An adapter's helper can leave the process group, as daemons do. On Linux such a process becomes
// our child when its parent dies, and so can be found and ended.
#pragma once

namespace posewire::suite {

// Call the first before starting a child, and the second after it has been waited for.
void watch_for_orphans();
void end_orphans_if_last();

}  // namespace posewire::suite
