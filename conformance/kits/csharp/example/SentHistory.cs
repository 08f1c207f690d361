#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Posewire.Example
{
    /// <summary>The last records sent for one entity, and what follows from them for the next.</summary>
    sealed class SentHistory
    {
        const int ResendInterval = 4;

        sealed record Sent(uint Tick, uint CaptureTick, PoseRecord Record);

        readonly List<Sent> newestFirst = new();
        readonly HashSet<uint> acknowledgedTicks;

        public SentHistory(HashSet<uint> acknowledgedTicks) => this.acknowledgedTicks = acknowledgedTicks;

        public void Add(uint tick, Entry entry)
        {
            newestFirst.Insert(0, new Sent(tick, tick - entry.Age, entry.Record));
            if (newestFirst.Count > Snapshot.HistoryLength) newestFirst.RemoveAt(Snapshot.HistoryLength);
        }

        public uint StepsSinceSent(uint tick) => newestFirst.Count > 0 ? tick - newestFirst[0].Tick : uint.MaxValue;

        public bool IsDue(uint tick, PoseRecord record)
        {
            if (!WasLastSent(record)) return true;
            // An acknowledgement counts only if nothing different was sent after it (SND-9).
            bool delivered = newestFirst.TakeWhile(sent => sent.Record.HasSameBits(record)).Any(IsAcknowledged);
            return !delivered && StepsSinceSent(tick) >= ResendInterval;
        }

        /// <summary>A record that is resent keeps its capture tick.</summary>
        public uint AgeOf(uint tick, PoseRecord record) => WasLastSent(record) ? tick - newestFirst[0].CaptureTick : 0;

        public Entry.Base? BaselineFor(uint tick, uint age, PoseRecord record)
        {
            if (newestFirst.Find(IsAcknowledged) is not { } baseline) return null;
            uint distance = tick - age - baseline.CaptureTick;
            if (distance is 0 or > Snapshot.MaxDistance) return null;

            // SND-5 wants a delta from the previous tick even where its distance bits outweigh the saving.
            int overhead = baseline.Tick == tick - 1 ? 0 : Snapshot.DistanceBits;
            bool shorter = Delta.Bits(baseline.Record, record) + overhead < record.Table.RecordBits;
            return shorter ? new Entry.Base(baseline.Record, distance) : null;
        }

        bool IsAcknowledged(Sent sent) => acknowledgedTicks.Contains(sent.Tick);

        bool WasLastSent(PoseRecord record) => newestFirst.Count > 0 && newestFirst[0].Record.HasSameBits(record);
    }
}
