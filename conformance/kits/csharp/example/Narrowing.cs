namespace Posewire.Example
{
    /// <summary>A packed word in fewer bits (spec/narrowing.md).</summary>
    static class Narrowing
    {
        public static uint Narrow(uint packed, int width)
        {
            int droppedBits = Table.MaxWidth - width;
            uint lane = packed & 3;
            for (int i = 0; i < 3; i++)
                lane |= Level(packed, i, Table.MaxWidth) >> droppedBits << (2 + i * width);
            return lane;
        }

        public static uint Widen(uint lane, int width)
        {
            int droppedBits = Table.MaxWidth - width;
            uint middleOfRun = 1u << droppedBits >> 1;
            uint packed = lane & 3;
            for (int i = 0; i < 3; i++)
                packed |= (Level(lane, i, width) << droppedBits | middleOfRun) << (2 + i * Table.MaxWidth);
            return packed;
        }

        static uint Level(uint word, int index, int width) => word >> (2 + index * width) & ((1u << width) - 1);
    }
}
