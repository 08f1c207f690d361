namespace Posewire.Example
{
    /// <summary>What both ends of spec/snapshot.md agree on.</summary>
    static class Snapshot
    {
        public const int TickBits = 32;
        public const int DistanceBits = 4;
        public const int MaxDistance = 1 << DistanceBits;
        public const int HistoryLength = 16;

        public static bool IsAfter(uint tick, uint other) => (int)(tick - other) > 0;
    }
}
