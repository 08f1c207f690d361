namespace Posewire.Example;

/// <summary>A pose as its 25 lanes (spec/record.md).</summary>
sealed class PoseRecord(Table table, uint[] lanes)
{
    public Table Table => table;
    public ReadOnlySpan<uint> Lanes => lanes;

    public static PoseRecord FromPose(Table table, Pose pose) =>
        new(table, [pose.Count, .. pose.Packed.Zip(table.Widths, Narrowing.Narrow)]);

    public static PoseRecord Read(Table table, BitReader reader) => new(table, [.. table.LaneBits.Select(reader.Read)]);

    public Pose ToPose() =>
        new((byte)Math.Min(lanes[0], Pose.Slots), [.. lanes.Skip(1).Zip(table.Widths, Narrowing.Widen)]);

    public void Write(BitWriter writer)
    {
        for (int lane = 0; lane < lanes.Length; lane++) writer.Write(lanes[lane], table.LaneBits[lane]);
    }

    public bool HasSameBits(PoseRecord other) => Lanes.SequenceEqual(other.Lanes);
}
