#nullable enable

namespace Posewire.Example
{
    /// <summary>One entity's record as a snapshot carries it: whole, or as a delta if it has a baseline.</summary>
    sealed record Entry(uint Entity, uint WireIndex, uint Age, PoseRecord Record, Entry.Base? Baseline)
    {
        public sealed record Base(PoseRecord Record, uint Distance);

        const int FlagBits = 3;

        public int Bits =>
            FlagBits + BitWriter.VarintBits(Entity) + BitWriter.VarintBits(WireIndex)
            + (Age == 0 ? 0 : BitWriter.VarintBits(Age))
            + (Baseline is null ? Record.Table.RecordBits : Snapshot.DistanceBits + Delta.Bits(Baseline.Record, Record));

        public void Write(BitWriter writer)
        {
            writer.WriteFlag(true);
            writer.WriteVarint(Entity);
            writer.WriteVarint(WireIndex);
            writer.WriteFlag(Age != 0);
            if (Age != 0) writer.WriteVarint(Age);
            writer.WriteFlag(Baseline is not null);
            if (Baseline is null)
            {
                Record.Write(writer);
            }
            else
            {
                writer.Write(Baseline.Distance - 1, Snapshot.DistanceBits);
                Delta.Write(writer, Baseline.Record, Record);
            }
        }
    }
}
