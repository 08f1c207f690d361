using Posewire;

/// <summary>Uses every member of the 1.0.0 kit, by name too. It has only to compile; never change it.</summary>
sealed class Released : IPoseCodec
{
    public static void Serve() => Adapter.Run(codec: new Released());

    public string Name => "1.0.0";
    public string Version => "1.0.0";

    TableInfo IPoseCodec.TableFor(int[] widths) => new(Widths: widths, Lanes: [], TypeName: "", TypeId: 1);
    TableInfo IPoseCodec.UniformTable(int width) => throw new RefusedException(why: "no");

    uint IPoseCodec.Pack(Quat rotation)
    {
        var (x, y, z, w) = rotation with { X = 1 };
        Quat other = new() { X = x, Y = y, Z = z, W = w };
        IEquatable<Quat> equatable = other;
        return rotation == other || other != default || equatable.Equals(rotation) || rotation is (0, _, _, > 0) ? 1u : 0;
    }

    Quat IPoseCodec.Unpack(uint packed) => new(X: 0, Y: 0, Z: 0, W: 1);
    uint IPoseCodec.Narrow(uint packed, int width) => packed;
    uint IPoseCodec.Widen(uint lane, int width) => lane;

    Encoded IPoseCodec.Encode(int[] widths, Pose pose) => new(Bytes: [pose.Count], BitsWritten: pose.Packed.Length);
    Decoded IPoseCodec.Decode(int[] widths, byte[] record) => new(Pose: new(Count: 0, Packed: new uint[Pose.Slots]), BitsRead: 0);
    Encoded IPoseCodec.DeltaEncode(int[] widths, byte[] baseline, byte[] current) => new(current, 0);
    Rebuilt IPoseCodec.DeltaDecode(int[] widths, byte[] baseline, byte[] delta) => new(Record: baseline, DeltaBitsRead: 0);

    uint IPoseCodec.TypeId(string name) => 1;

    ManifestInfo IPoseCodec.Manifest(RegisteredType[] types) =>
        new(Hash: types[0] is (Widths: null, Name: "") ? 0u : 1, TypeIdsInWireOrder: []);

    Pose IPoseCodec.Capture(Quat[] rig, int[] selection) => new Pose(0, []) with { Count = 1 };
    Applied IPoseCodec.Apply(Quat[] rig, int[] selection, Pose pose) => new(Rig: rig, Mismatch: false);

    ReceiveStep IPoseCodec.NewReceiver(int[] widths, string[] names) =>
        (byte[] snapshot) => new Received(Stale: false, Poses: new Dictionary<uint, Pose>());

    SendStep IPoseCodec.NewSender(int[] widths, string[] names) =>
        (uint tick, uint[] acks, IReadOnlyDictionary<uint, Pose> world) => null;
}
