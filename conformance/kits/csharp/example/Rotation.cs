using System;
using System.Linq;

namespace Posewire.Example
{
    /// <summary>A quaternion in 32 bits (spec/rotation.md).</summary>
    /// <remarks>
    /// C# lets a runtime keep a float in higher precision until it is cast, and Mono does. So the casts
    /// that look redundant are what rounds each operation.
    /// </remarks>
    static class Rotation
    {
        const uint TopLevel = 1023;
        static readonly double Range = BitConverter.Int32BitsToSingle(0x3F3504F3);
        static readonly float MinSquaredLength = BitConverter.Int32BitsToSingle(0x2B8CBCCC);
        static readonly float[] ComponentOfLevel =
            Enumerable.Range(0, (int)TopLevel + 1).Select(level => (float)(-Range + level / (double)TopLevel * (2 * Range))).ToArray();

        public static Quat Identity => new(0, 0, 0, 1);

        public static uint Pack(Quat rotation)
        {
            var (x, y, z, w) = Normalise(rotation);
            ReadOnlySpan<float> components = stackalloc float[] { x, y, z, w };

            int selector = 0;
            for (int i = 1; i < 4; i++)
            {
                if (Math.Abs(components[i]) > Math.Abs(components[selector])) selector = i;
            }

            bool negate = components[selector] < 0;
            uint packed = (uint)selector;
            for (int i = 0, shift = 2; i < 4; i++)
            {
                if (i == selector) continue;
                packed |= Quantise(negate ? -components[i] : components[i]) << shift;
                shift += 10;
            }
            return packed;
        }

        public static Quat Unpack(uint packed)
        {
            float a = ComponentOfLevel[packed >> 2 & TopLevel];
            float b = ComponentOfLevel[packed >> 12 & TopLevel];
            float c = ComponentOfLevel[packed >> 22];
            float dropped = MathF.Sqrt(MathF.Max(0, (float)(1 - SumOfSquares(a, b, c))));
            return Normalise((packed & 3) switch
            {
                0 => new Quat(dropped, a, b, c),
                1 => new Quat(a, dropped, b, c),
                2 => new Quat(a, b, dropped, c),
                _ => new Quat(a, b, c, dropped),
            });
        }

        static Quat Normalise(Quat q)
        {
            float squaredLength = (float)(SumOfSquares(q.X, q.Y, q.Z) + (float)(q.W * q.W));
            if (squaredLength < MinSquaredLength) return Identity;
            float scale = (float)(1 / (float)MathF.Sqrt(squaredLength));
            return new Quat((float)(q.X * scale), (float)(q.Y * scale), (float)(q.Z * scale), (float)(q.W * scale));
        }

        static float SumOfSquares(float a, float b, float c) =>
            (float)((float)((float)(a * a) + (float)(b * b)) + (float)(c * c));

        static uint Quantise(float component)
        {
            double fraction = (component + Range) / (2 * Range);
            if (fraction > 1) return TopLevel;
            // NaN fails the comparison, and becomes level 0 (ROT-8).
            return fraction > 0 ? (uint)(fraction * TopLevel + 0.5) : 0;
        }
    }
}
