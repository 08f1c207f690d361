// Puts your game's client under test. Fill in each "to do"; README.md has the commands.
//
// If its snapshots hold more than poses, write mixedReceiverHoldings in place of receiverFloats, and
// check with --registry. It lists records() for poses(); see Holding in posewire/codec.ts.

import type { Codec } from "./posewire/codec.js";

export const codec: Codec = {
  name: "my game",
  version: "0.1.0",
  feedsOn: true, // As in a game, more snapshots follow one that is refused.

  receiverFloats(/* widths, names */) {
    // To do: make a new client. One that is built for one table needs no arguments.
    return {
      // Return "applied" or "stale". To refuse, throw `new Refused("why")`, from posewire/codec.js.
      receive(/* snapshot */) {
        throw new Error("to do: give the snapshot to your game");
      },
      // Return { entity, rotations } for each entity that it holds, with [x, y, z, w] for each bone.
      poses() {
        throw new Error("to do: list your game's poses");
      },
    };
  },
};
