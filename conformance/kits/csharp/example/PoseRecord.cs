using System;
using System.Linq;

namespace Posewire.Example
{
    /// <summary>A pose as its 25 lanes (spec/record.md).</summary>
    sealed class PoseRecord
    {
        readonly uint[] lanes;

        public PoseRecord(Table table, uint[] lanes) => (Table, this.lanes) = (table, lanes);

        public Table Table { get; }
        public ReadOnlySpan<uint> Lanes => lanes;

        public static PoseRecord FromPose(Table table, Pose pose) =>
            new(table, pose.Packed.Zip(table.Widths, Narrowing.Narrow).Prepend(pose.Count).ToArray());

        public static PoseRecord Read(Table table, BitReader reader) => new(table, table.LaneBits.Select(reader.Read).ToArray());

        public Pose ToPose() =>
            new((byte)Math.Min(lanes[0], Pose.Slots), lanes.Skip(1).Zip(Table.Widths, Narrowing.Widen).ToArray());

        public void Write(BitWriter writer)
        {
            for (int lane = 0; lane < lanes.Length; lane++) writer.Write(lanes[lane], Table.LaneBits[lane]);
        }

        public bool HasSameBits(PoseRecord other) => Lanes.SequenceEqual(other.Lanes);
    }
}
