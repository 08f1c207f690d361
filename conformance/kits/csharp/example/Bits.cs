using System.Collections.Generic;

namespace Posewire.Example
{
    /// <summary>Writes the fields and varints of spec/bits.md.</summary>
    sealed class BitWriter
    {
        readonly List<byte> bytes = new();

        public int BitsWritten { get; private set; }

        public static int VarintBits(uint value) => value > 0x7F ? 8 + VarintBits(value >> 7) : 8;

        public void WriteFlag(bool flag)
        {
            if (BitsWritten % 8 == 0) bytes.Add(0);
            if (flag) bytes[^1] |= (byte)(1 << (BitsWritten % 8));
            BitsWritten++;
        }

        public void Write(uint value, int bits)
        {
            for (int bit = 0; bit < bits; bit++) WriteFlag((value >> bit & 1) != 0);
        }

        public void WriteVarint(uint value)
        {
            for (; value > 0x7F; value >>= 7) Write(value & 0x7F | 0x80, 8);
            Write(value, 8);
        }

        public byte[] ToBytes() => bytes.ToArray();
    }

    /// <summary>Reads the fields and varints of spec/bits.md.</summary>
    sealed class BitReader
    {
        readonly byte[] bytes;

        public BitReader(byte[] bytes) => this.bytes = bytes;

        public int BitsRead { get; private set; }

        public bool ReadFlag() => Read(1) != 0;

        public uint Read(int bits)
        {
            long left = 8L * bytes.Length - BitsRead;
            if (bits > left) throw new RefusedException($"cut short at bit {BitsRead}: {bits} bits wanted, {left} left");

            uint value = 0;
            for (int bit = 0; bit < bits; bit++, BitsRead++)
                value |= (uint)(bytes[BitsRead / 8] >> (BitsRead % 8) & 1) << bit;
            return value;
        }

        public uint ReadVarint()
        {
            uint value = 0;
            for (int shift = 0; ; shift += 7)
            {
                uint group = Read(8);
                if (shift == 28 && group > 0x0F) throw new RefusedException("a varint overflows a word");
                value |= (group & 0x7F) << shift;
                if (group < 0x80) return value;
            }
        }
    }
}
