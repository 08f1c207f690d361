#nullable enable
using System;
using Posewire;

// Puts your game's client under test. Fill in each "to do"; README.md has the commands.
//
// If its snapshots hold more than poses, implement NewMixedReceiver in place of NewReceiver, and
// check with --registry. Each step then gives a MixedReceived, whose records come from
// HeldRecord.FromRotations, FromTransform or FromValues.
sealed class Codec : IPoseCodec
{
    // In an editor or a running game, call Adapter.Connect(new Codec(), port) instead.
    static void Main(string[] args) => Adapter.Run(new Codec(), args);

    public string Name => "My game";
    public string Version => "0.1.0";
    public bool FeedsOn => true; // As in a game, more snapshots follow one that is refused.

    ReceiveStep IPoseCodec.NewReceiver(int[] widths, string[] names)
    {
        // To do: make a new client. One that is built for one table can ignore the arguments.
        return snapshot =>
        {
            // Return new Received(stale, poses), where poses maps each entity that the client then
            // holds to Pose.FromRotations(a Quat for each bone). To refuse, throw RefusedException.
            throw new NotImplementedException("to do: give the snapshot to your game");
        };
    }
}
