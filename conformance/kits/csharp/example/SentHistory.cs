namespace Posewire.Example;

/// <summary>The last records sent for one entity, and what follows from them for the next.</summary>
sealed class SentHistory
{
    const int ResendInterval = 4;

    sealed record Sent(uint Tick, uint CaptureTick, PoseRecord Record)
    {
        public bool Acknowledged { get; set; }
    }

    readonly List<Sent> newestFirst = [];

    public void Add(uint tick, Entry entry)
    {
        newestFirst.Insert(0, new Sent(tick, tick - entry.Age, entry.Record));
        if (newestFirst.Count > Snapshot.HistoryLength) newestFirst.RemoveAt(Snapshot.HistoryLength);
    }

    public void Acknowledge(uint tick)
    {
        if (newestFirst.Find(sent => sent.Tick == tick) is { } carried) carried.Acknowledged = true;
    }

    public uint StepsSinceSent(uint tick) => newestFirst is [var last, ..] ? tick - last.Tick : uint.MaxValue;

    public bool IsDue(uint tick, PoseRecord record)
    {
        if (!WasLastSent(record)) return true;
        // An acknowledgement counts only if nothing different was sent after it (SND-9).
        bool delivered = newestFirst.TakeWhile(sent => sent.Record.HasSameBits(record)).Any(sent => sent.Acknowledged);
        return !delivered && StepsSinceSent(tick) >= ResendInterval;
    }

    /// <summary>A record that is resent keeps its capture tick.</summary>
    public uint AgeOf(uint tick, PoseRecord record) => WasLastSent(record) ? tick - newestFirst[0].CaptureTick : 0;

    public Entry.Base? BaselineFor(uint tick, uint age, PoseRecord record)
    {
        if (newestFirst.Find(sent => sent.Acknowledged) is not { } baseline) return null;
        uint distance = tick - age - baseline.CaptureTick;
        if (distance is 0 or > Snapshot.MaxDistance) return null;

        // SND-5 wants a delta from the previous tick even where its distance bits outweigh the saving.
        int overhead = baseline.Tick == tick - 1 ? 0 : Snapshot.DistanceBits;
        bool shorter = Delta.Bits(baseline.Record, record) + overhead < record.Table.RecordBits;
        return shorter ? new Entry.Base(baseline.Record, distance) : null;
    }

    bool WasLastSent(PoseRecord record) => newestFirst is [var last, ..] && last.Record.HasSameBits(record);
}
