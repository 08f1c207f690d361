#nullable enable
using System;
using System.Linq;

namespace Posewire.Example
{
    /// <summary>Connects the codec's parts to the adapter.</summary>
    sealed class ExampleCodec : IPoseCodec
    {
        static void Main(string[] args) => Adapter.Run(new ExampleCodec(), args);

        public string Name => "C# example";
        public string Version => "1.2.0";
        public bool FeedsOn => true;

        TableInfo IPoseCodec.TableFor(int[] widths) => Describe(Table.For(widths));

        TableInfo IPoseCodec.UniformTable(int width) => Describe(Table.Uniform(width));

        uint IPoseCodec.Pack(Quat rotation) => Rotation.Pack(rotation);

        Quat IPoseCodec.Unpack(uint packed) => Rotation.Unpack(packed);

        uint IPoseCodec.Narrow(uint packed, int width) => Narrowing.Narrow(packed, width);

        uint IPoseCodec.Widen(uint lane, int width) => Narrowing.Widen(lane, width);

        Encoded IPoseCodec.Encode(int[] widths, Pose pose) =>
            Written(PoseRecord.FromPose(Table.For(widths), pose).Write);

        Decoded IPoseCodec.Decode(int[] widths, byte[] record)
        {
            var reader = new BitReader(record);
            return new Decoded(PoseRecord.Read(Table.For(widths), reader).ToPose(), reader.BitsRead);
        }

        Encoded IPoseCodec.DeltaEncode(int[] widths, byte[] baseline, byte[] current)
        {
            var table = Table.For(widths);
            var from = PoseRecord.Read(table, new BitReader(baseline));
            var to = PoseRecord.Read(table, new BitReader(current));
            return Written(writer => Delta.Write(writer, from, to));
        }

        Rebuilt IPoseCodec.DeltaDecode(int[] widths, byte[] baseline, byte[] delta)
        {
            var reader = new BitReader(delta);
            var current = Delta.Read(reader, PoseRecord.Read(Table.For(widths), new BitReader(baseline)));
            return new Rebuilt(Written(current.Write).Bytes, reader.BitsRead);
        }

        uint IPoseCodec.TypeId(string name) => Identity.TypeId(name);

        ManifestInfo IPoseCodec.Manifest(RegisteredType[] types)
        {
            uint[] registry = Identity.Registry(types.Select(type => type.Name ?? Identity.TypeName(Table.For(type.Widths!))));
            return new ManifestInfo(Identity.ManifestHash(registry), registry);
        }

        Pose IPoseCodec.Capture(Quat[] rig, int[] selection) => Selection.Capture(rig, selection);

        Applied IPoseCodec.Apply(Quat[] rig, int[] selection, Pose pose) => Selection.Apply(rig, selection, pose);

        ReceiveStep IPoseCodec.NewReceiver(int[] widths, string[] names)
        {
            var table = Table.For(widths);
            return new Receiver(table, Identity.WireIndex(table, names)).Receive;
        }

        SendStep IPoseCodec.NewSender(int[] widths, string[] names)
        {
            var table = Table.For(widths);
            return new Sender(table, Identity.WireIndex(table, names)).Step;
        }

        static TableInfo Describe(Table table)
        {
            string name = Identity.TypeName(table);
            return new TableInfo(table.Widths, table.LaneBits, name, Identity.TypeId(name));
        }

        static Encoded Written(Action<BitWriter> write)
        {
            var writer = new BitWriter();
            write(writer);
            return new Encoded(writer.ToBytes(), writer.BitsWritten);
        }
    }
}
