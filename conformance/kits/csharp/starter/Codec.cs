#nullable enable
using Posewire;

// Uncomment a method and write its body, and the adapter offers that operation. The `IPoseCodec.`
// before its name makes a wrong signature a compile error. To refuse an input, throw
// RefusedException. Each `widths` may be shorter than 24.
sealed class Codec : IPoseCodec
{
    static void Main(string[] args) => Adapter.Run(new Codec(), args);

    public string Name => "My C# codec";
    public string Version => "0.1.0";
    public bool FeedsOn => true; // More snapshots follow one that a receiver refuses.

    // To do: table, which needs both methods (spec/table.md; its name and id are in spec/identity.md)
    // TableInfo IPoseCodec.TableFor(int[] widths) { }
    // TableInfo IPoseCodec.UniformTable(int width) { }

    // To do: pack (spec/rotation.md)
    // uint IPoseCodec.Pack(Quat rotation) { }

    // To do: unpack (spec/rotation.md)
    // Quat IPoseCodec.Unpack(uint packed) { }

    // To do: narrow (spec/narrowing.md)
    // uint IPoseCodec.Narrow(uint packed, int width) { }

    // To do: widen (spec/narrowing.md). With the three above, it also turns on sweep.
    // uint IPoseCodec.Widen(uint lane, int width) { }

    // To do: encode (spec/bits.md, spec/record.md)
    // Encoded IPoseCodec.Encode(int[] widths, Pose pose) { }

    // To do: decode (spec/bits.md, spec/record.md)
    // Decoded IPoseCodec.Decode(int[] widths, byte[] record) { }

    // To do: delta_encode (spec/delta.md)
    // Encoded IPoseCodec.DeltaEncode(int[] widths, byte[] baseline, byte[] current) { }

    // To do: delta_decode (spec/delta.md)
    // Rebuilt IPoseCodec.DeltaDecode(int[] widths, byte[] baseline, byte[] delta) { }

    // To do: type_id (spec/identity.md)
    // uint IPoseCodec.TypeId(string name) { }

    // To do: manifest (spec/identity.md)
    // ManifestInfo IPoseCodec.Manifest(RegisteredType[] types) { }

    // To do: capture (spec/selection.md)
    // Pose IPoseCodec.Capture(Quat[] rig, int[] selection) { }

    // To do: apply (spec/selection.md)
    // Applied IPoseCodec.Apply(Quat[] rig, int[] selection, Pose pose) { }

    // To do: receive (spec/snapshot.md). Return a function that feeds one snapshot to a new receiver.
    // ReceiveStep IPoseCodec.NewReceiver(int[] widths, string[] names) { }

    // To do: send (spec/snapshot.md). Return a function that takes a new sender through one step.
    // SendStep IPoseCodec.NewSender(int[] widths, string[] names) { }

    // To do: lanes_encode and lanes_decode (spec/lanes.md)
    // Encoded IPoseCodec.LanesEncode(LaneSpec[] lanes, byte[] baseline, byte[] current) { }
    // Rebuilt IPoseCodec.LanesDecode(LaneSpec[] lanes, byte[] baseline, byte[] delta) { }

    // To do: transform_type, transform_encode and transform_decode (spec/transform.md)
    // TypeDescription IPoseCodec.TransformType(int axes) { }
    // Encoded IPoseCodec.TransformEncode(int axes, TransformState transform) { }
    // DecodedTransform IPoseCodec.TransformDecode(int axes, byte[] record, TransformState? held) { }

    // To do: type and mixed_receive (spec/mixed.md)
    // TypeDescription IPoseCodec.EngineType(string name) { }
    // MixedReceiveStep IPoseCodec.NewMixedReceiver(MixedType[] types) { }

    void IPoseCodec.AfterRequest()
    {
        // Free what the codec held for the request, such as a receiver's NativeArray.
    }
}
