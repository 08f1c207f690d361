using System.Linq;

namespace Posewire.Example
{
    /// <summary>A width for each slot (spec/table.md).</summary>
    sealed class Table
    {
        public const int MinWidth = 4;
        public const int MaxWidth = 10;
        const int CountBits = 8;

        public int[] Widths { get; }
        public int[] LaneBits { get; }
        public int RecordBits { get; }

        Table(int[] widths)
        {
            Widths = widths;
            LaneBits = widths.Select(width => 2 + 3 * width).Prepend(CountBits).ToArray();
            RecordBits = LaneBits.Sum();
        }

        public static Table For(int[] widths)
        {
            if (widths.Length > Pose.Slots)
                throw new RefusedException($"{widths.Length} widths for {Pose.Slots} slots");
            for (int slot = 0; slot < widths.Length; slot++)
            {
                if (widths[slot] is < MinWidth or > MaxWidth)
                    throw new RefusedException($"slot {slot}: width {widths[slot]} is outside {MinWidth}..{MaxWidth}");
            }
            return new Table(widths.Concat(Enumerable.Repeat(MaxWidth, Pose.Slots - widths.Length)).ToArray());
        }

        public static Table Uniform(int width) => For(Enumerable.Repeat(width, Pose.Slots).ToArray());
    }
}
