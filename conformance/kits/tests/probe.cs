// See README.md.
using Posewire;

Adapter.Run(args is ["floats"] ? new FloatProbe() : new Probe());

sealed class Probe : IPoseCodec
{
    public string Name => "prôbe 🦴";
    public string Version => "0";

    public uint Pack(Quat rotation) => 0;
    public Quat Unpack(uint packed) => default;
    public uint Narrow(uint packed, int width) => packed;
    public uint Widen(uint lane, int width) => lane;
    public uint TypeId(string name) => throw new InvalidOperationException($"no id for {name}");

    public Encoded LanesEncode(LaneSpec[] lanes, byte[] baseline, byte[] current) =>
        new([.. baseline, .. current], lanes.Where(lane => lane.Offset).Sum(lane => lane.Bits));

    public Rebuilt LanesDecode(LaneSpec[] lanes, byte[] baseline, byte[] delta) => new([.. delta, .. baseline], lanes.Length);

    public TypeDescription TransformType(int axes) => new("T", 4000000000, axes, [new(16, true), new(2, false)]);

    public Encoded TransformEncode(int axes, TransformState transform) =>
        new([.. BitConverter.GetBytes(transform.Position[0]), transform.Teleports], axes);

    public DecodedTransform TransformDecode(int axes, byte[] record, TransformState? held) =>
        new(held ?? throw new RefusedException("nothing was held"), axes + record.Length);

    public TypeDescription EngineType(string name) => TransformType(name.Length);

    public MixedReceiveStep NewMixedReceiver(MixedType[] types) => snapshot => snapshot.Length == 0
        ? throw new RefusedException("empty")
        : new(snapshot[0] == 0, [new((uint)types[0].Name.Length, (uint)types[1].Lanes.Length, snapshot)]);

    public void AfterRequest() => Console.WriteLine("freed");
}
