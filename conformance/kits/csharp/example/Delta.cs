using System.Linq;

namespace Posewire.Example
{
    /// <summary>A record as a change from another (spec/delta.md).</summary>
    static class Delta
    {
        public static int Bits(PoseRecord baseline, PoseRecord current) =>
            current.Table.LaneBits.Select((bits, lane) => baseline.Lanes[lane] == current.Lanes[lane] ? 1 : 1 + bits).Sum();

        public static void Write(BitWriter writer, PoseRecord baseline, PoseRecord current)
        {
            for (int lane = 0; lane < current.Lanes.Length; lane++)
            {
                bool changed = baseline.Lanes[lane] != current.Lanes[lane];
                writer.WriteFlag(changed);
                if (changed) writer.Write(current.Lanes[lane], current.Table.LaneBits[lane]);
            }
        }

        public static PoseRecord Read(BitReader reader, PoseRecord baseline)
        {
            uint[] lanes = baseline.Lanes.ToArray();
            for (int lane = 0; lane < lanes.Length; lane++)
            {
                if (reader.ReadFlag()) lanes[lane] = reader.Read(baseline.Table.LaneBits[lane]);
            }
            return new PoseRecord(baseline.Table, lanes);
        }
    }
}
