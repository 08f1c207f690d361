// See README.md.
using Posewire;

sealed class FloatProbe : IPoseCodec
{
    public string Name => "floats";
    public string Version => "0";
    public bool FeedsOn => true;

    public Decoded Decode(int[] widths, byte[] record) => new(Pose.FromRotations(Rotations(record)), widths.Length);

    public Rebuilt DeltaDecode(int[] widths, byte[] baseline, byte[] delta) =>
        Rebuilt.FromValues([.. Enumerable.Repeat<uint>(delta[0], 25)], baseline.Length);

    public Rebuilt LanesDecode(LaneSpec[] lanes, byte[] baseline, byte[] delta) =>
        Rebuilt.FromValues([.. lanes.Select(lane => (uint)lane.Bits)], delta.Length);

    public ReceiveStep NewReceiver(int[] widths, string[] names) => snapshot =>
        new(false, new Dictionary<uint, Pose> { [9] = Pose.FromRotations(Rotations(snapshot)), [2] = Pose.FromRotations() });

    public MixedReceiveStep NewMixedReceiver(MixedType[] types) => snapshot => new(false,
    [
        HeldRecord.FromRotations(1, 0, Rotations(snapshot)),
        HeldRecord.FromTransform(1, 1, new([1, 2, -3], new(4, 0, -0.5f, 1), 200)),
        HeldRecord.FromValues(3, 2, 4000000000, 5),
    ]);

    static Quat[] Rotations(byte[] given) =>
        given.Length == 0 ? throw new RefusedException("empty") : [.. given.Select(x => new Quat(x, 0, -0.5f, 1))];
}
