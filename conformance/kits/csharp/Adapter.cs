#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;

namespace Posewire
{
    using Fields = IEnumerable<(string Name, object? Value)>;
    using Request = Dictionary<string, object?>;

    /// <summary>Speaks spec/adapter-protocol.md on behalf of an <see cref="IPoseCodec"/>.</summary>
    public sealed class Adapter
    {
        const string Loopback = "127.0.0.1";
        static readonly Fields Unsupported = Reply(("unsupported", true));

        readonly IPoseCodec codec;
        readonly HashSet<string> implemented;
        readonly Dictionary<string, Func<Request, Fields>> operations = new();
        byte[] rawAfterReply = Array.Empty<byte>();

        /// <summary>Answers the requests on standard input until it ends.</summary>
        public static void Run(IPoseCodec codec)
        {
            // A Console.WriteLine in the codec must not land among the replies.
            Console.SetOut(Console.Error);
            Run(codec, Console.OpenStandardInput(), Console.OpenStandardOutput());
        }

        /// <summary>The same, or <see cref="Connect"/> if a program's arguments have <c>--port N</c>, and perhaps <c>--host NAME</c>.</summary>
        public static void Run(IPoseCodec codec, string[] args)
        {
            string? Option(string name) => !args.Contains(name) ? null
                : args.ElementAtOrDefault(Array.IndexOf(args, name) + 1) ?? throw new ArgumentException($"{name} needs a value");

            if (Option("--port") is { } port) Connect(codec, int.Parse(port, CultureInfo.InvariantCulture), Option("--host") ?? Loopback);
            else Run(codec);
        }

        /// <summary>Answers <c>posewire check --socket</c> until it ends the connection, and leaves the console alone.</summary>
        /// <exception cref="SocketException">Nothing listens there.</exception>
        /// <exception cref="IOException">The connection broke.</exception>
        public static void Connect(IPoseCodec codec, int port, string host = Loopback)
        {
            // Otherwise a short reply would wait for the one before it to be acknowledged.
            using var client = new TcpClient(host, port) { NoDelay = true };
            Run(codec, client.GetStream(), client.GetStream());
        }

        /// <summary>Answers the requests on any stream until it ends.</summary>
        public static void Run(IPoseCodec codec, Stream requests, Stream replies)
        {
            using var input = new StreamReader(requests, Encoding.UTF8, false, 1 << 16);
            var adapter = new Adapter(codec);
            while (input.ReadLine() is { } line)
            {
                if (string.IsNullOrWhiteSpace(line)) continue;
                replies.Write(Encoding.UTF8.GetBytes(adapter.Answer(line)));
                replies.Write(adapter.rawAfterReply);
                replies.Flush();
            }
        }

        Adapter(IPoseCodec codec)
        {
            this.codec = codec;
            // A method that the codec leaves out resolves to the interface's own default.
            var map = codec.GetType().GetInterfaceMap(typeof(IPoseCodec));
            implemented = map.InterfaceMethods
                .Where((_, i) => map.TargetMethods[i] is { } target && target.DeclaringType != typeof(IPoseCodec))
                .Select(method => method.Name)
                .ToHashSet();
            OfferPoses();
            OfferOtherTypes();
            Offer("sweep", Sweep, nameof(codec.Pack), nameof(codec.Unpack), nameof(codec.Narrow), nameof(codec.Widen));
            string[] ops = operations.Keys.ToArray();
            Offer("hello", _ => Reply(("protocol", 1), ("name", codec.Name), ("version", codec.Version), ("ops", ops)));
        }

        void Offer(string op, Func<Request, Fields> handler, params string[] needs)
        {
            if (needs.All(implemented.Contains)) operations[op] = handler;
        }

        string Answer(string line)
        {
            object? id = null;
            string Line(Fields results) => Json.Write(new StringBuilder(), results.Prepend(("id", id))).Append('\n').ToString();
            try
            {
                try
                {
                    rawAfterReply = Array.Empty<byte>();
                    var request = (Request)Json.Parse(line)!;
                    request.TryGetValue("id", out id);
                    return Line(operations.TryGetValue(Text(request["op"]), out var handler) ? handler(request) : Unsupported);
                }
                finally
                {
                    codec.AfterRequest();
                }
            }
            catch (RefusedException refusal)
            {
                return Line(Reply(("refused", refusal.Message)));
            }
            catch (Exception fault)
            {
                Console.Error.WriteLine(fault);
                rawAfterReply = Array.Empty<byte>();
                return Line(Reply(("error", $"{fault.GetType().Name}: {fault.Message}")));
            }
        }

        void OfferPoses()
        {
            Offer("table", r =>
            {
                var table = r.ContainsKey("widths") ? codec.TableFor(Widths(r)) : codec.UniformTable(Integer(r["uniform"]));
                return Reply(("widths", table.Widths), ("lanes", table.Lanes), ("type_name", table.TypeName), ("type_id", table.TypeId));
            }, nameof(codec.TableFor), nameof(codec.UniformTable));
            Offer("pack", r => Reply(("packed", Each(r["quaternions"], q => codec.Pack(ToQuat(q))))), nameof(codec.Pack));
            Offer("unpack", r => Reply(("quaternions", Each(r["packed"], word => codec.Unpack(Word(word))))), nameof(codec.Unpack));
            Offer("narrow", r => Reply(("narrowed", Each(r["packed"], word => codec.Narrow(Word(word), Width(r))))), nameof(codec.Narrow));
            Offer("widen", r => Reply(("packed", Each(r["narrowed"], lane => codec.Widen(Word(lane), Width(r))))), nameof(codec.Widen));
            Offer("encode", r => Of(codec.Encode(Widths(r), ToPose(r))), nameof(codec.Encode));
            Offer("decode", r =>
            {
                var decoded = codec.Decode(Widths(r), Bytes(r["bytes"]));
                return Of(decoded.Pose).Append(("bits", decoded.BitsRead));
            }, nameof(codec.Decode));
            Offer("delta_encode", r => Of(codec.DeltaEncode(Widths(r), Bytes(r["baseline"]), Bytes(r["current"]))), nameof(codec.DeltaEncode));
            Offer("delta_decode", r => Of(codec.DeltaDecode(Widths(r), Bytes(r["baseline"]), Bytes(r["delta"]))), nameof(codec.DeltaDecode));
            Offer("type_id", r => Reply(("type_id", codec.TypeId(Text(r["name"])))), nameof(codec.TypeId));
            Offer("manifest", r =>
            {
                var manifest = codec.Manifest(Objects(r["types"], type =>
                    type.ContainsKey("widths") ? new RegisteredType(Widths(type), null) : new RegisteredType(null, Text(type["name"]))));
                return Reply(("hash", manifest.Hash), ("type_ids", manifest.TypeIdsInWireOrder));
            }, nameof(codec.Manifest));
            Offer("capture", r => Of(codec.Capture(Each(r["rig"], ToQuat), Each(r["selection"], Integer))), nameof(codec.Capture));
            Offer("apply", r =>
            {
                var applied = codec.Apply(Each(r["rig"], ToQuat), Each(r["selection"], Integer), ToPose(r));
                return Reply(("rig", applied.Rig), ("mismatch", applied.Mismatch));
            }, nameof(codec.Apply));
            Offer("receive", r =>
            {
                var receive = codec.NewReceiver(Widths(r), Each(r["names"], Text));
                return Steps(r, snapshot =>
                {
                    var (stale, poses) = receive(snapshot);
                    return Step(stale, "poses", poses.OrderBy(held => held.Key).Select(held => Of(held.Value).Prepend(("entity", held.Key))));
                });
            }, nameof(codec.NewReceiver));
            Offer("send", Send, nameof(codec.NewSender));
        }

        void OfferOtherTypes()
        {
            Offer("lanes_encode", r => Of(codec.LanesEncode(Lanes(r), Bytes(r["baseline"]), Bytes(r["current"]))), nameof(codec.LanesEncode));
            Offer("lanes_decode", r => Of(codec.LanesDecode(Lanes(r), Bytes(r["baseline"]), Bytes(r["delta"]))), nameof(codec.LanesDecode));
            Offer("transform_type", r => Of(codec.TransformType(Integer(r["axes"]))), nameof(codec.TransformType));
            Offer("transform_encode", r => Of(codec.TransformEncode(Integer(r["axes"]), ToTransform(r))), nameof(codec.TransformEncode));
            Offer("transform_decode", r =>
            {
                var held = r.GetValueOrDefault("held") is Request given ? ToTransform(given) : null;
                var (transform, bits) = codec.TransformDecode(Integer(r["axes"]), Bytes(r["bytes"]), held);
                return Of(transform).Append(("bits", bits));
            }, nameof(codec.TransformDecode));
            Offer("type", r => Of(codec.EngineType(Text(r["name"]))), nameof(codec.EngineType));
            Offer("mixed_receive", r =>
            {
                var receive = codec.NewMixedReceiver(Objects(r["types"], type => new MixedType(Text(type["name"]), Lanes(type))));
                return Steps(r, snapshot =>
                {
                    var (stale, records) = receive(snapshot);
                    return Step(stale, "records", records.Select(held => Reply(("entity", held.Entity), ("wire_index", held.WireIndex)).Concat(Of(held))));
                });
            }, nameof(codec.NewMixedReceiver));
        }

        Fields Steps(Request request, Func<byte[], Fields> feed)
        {
            bool feedOn = codec.FeedsOn && request.GetValueOrDefault("feed_on") is true;
            var steps = new List<Fields>();
            foreach (byte[] snapshot in Each(request["snapshots"], Bytes))
            {
                try
                {
                    steps.Add(feed(snapshot));
                }
                catch (RefusedException)
                {
                    steps.Add(Reply(("outcome", "refused")));
                    if (!feedOn) break;
                }
            }
            return Reply(("steps", steps));
        }

        /// <summary>Takes what is held now, since the next snapshot may change it.</summary>
        static Fields Step(bool stale, string name, IEnumerable<Fields> held) =>
            Reply(("outcome", stale ? "stale" : "applied"), (name, Json.Write(new StringBuilder(), held)));

        Fields Send(Request request)
        {
            var send = codec.NewSender(Widths(request), Each(request["names"], Text));
            var sentTicks = new HashSet<uint>();
            return Reply(("snapshots", Objects(request["steps"], step =>
            {
                uint tick = Word(step["tick"]);
                uint[] acks = Each(step["acks"], Word).Where(sentTicks.Contains).ToArray();
                var world = Objects(step["poses"], pose => pose).ToDictionary(pose => Word(pose["entity"]), ToPose);
                if (send(tick, acks, world) is not { } snapshot) return null;
                sentTicks.Add(tick);
                return Hex(snapshot);
            })));
        }

        Fields Sweep(Request request)
        {
            uint start = Word(request["start"]);
            int count = Integer(request["count"]);
            int width = request.ContainsKey("width") ? Width(request) : 0;
            if (count is < 0 or > 1 << 24 || (long)start + count > 1L << 32)
                throw new FormatException($"cannot sweep {count} words from {start}");

            byte[] Over<T>(Func<uint, T> function) where T : struct
            {
                var outputs = new T[count];
                for (uint i = 0; i < count; i++) outputs[i] = function(start + i);
                return MemoryMarshal.AsBytes(outputs.AsSpan()).ToArray();
            }

            byte[]? raw = Text(request["of"]) switch
            {
                "narrow" => Over(word => codec.Narrow(word, width)),
                "widen" => Over(lane => codec.Widen(lane, width)),
                "unpack" => Over(codec.Unpack),
                "pack" => Over(y => codec.Pack(QuatOf(stackalloc uint[] { 0x3DCCCCCD, y, 0xBE99999A, 0x3F333333 }))),
                "position" when implemented.Contains(nameof(codec.TransformEncode)) => Over(LevelOfPosition),
                _ => null,
            };
            rawAfterReply = raw ?? rawAfterReply;
            return raw is null ? Unsupported : Reply(("raw", raw.Length));
        }

        /// <summary>Under the mask X, a record starts with the level of x.</summary>
        uint LevelOfPosition(uint x) => BitConverter.ToUInt16(
            codec.TransformEncode(1, new TransformState(FloatsOf(x, 0, 0), new Quat(0, 0, 0, 1), 0)).Bytes, 0);

        static T[] Each<T>(object? list, Func<object?, T> read) => ((List<object?>)list!).Select(read).ToArray();
        static T[] Objects<T>(object? list, Func<Request, T> read) => Each(list, item => read((Request)item!));
        static string Text(object? value) => (string)value!;
        static uint Word(object? value) => checked((uint)(long)value!);
        static int Integer(object? value) => checked((int)(long)value!);
        static int Width(Request owner) => Integer(owner["width"]);
        static int[] Widths(Request owner) => Each(owner["widths"], Integer);
        static Quat ToQuat(object? value) => QuatOf(Each(value, Word));
        static uint HexWord(object? value) => Convert.ToUInt32(Text(value), 16);

        static byte[] Bytes(object? value) => Enumerable.Range(0, (Text(value).Length + 1) / 2)
            .Select(i => byte.Parse(Text(value).AsSpan(2 * i, 2), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture)).ToArray();

        static LaneSpec[] Lanes(Request owner) => Text(owner["lanes"]).Split(' ', StringSplitOptions.RemoveEmptyEntries)
            .Select(lane => new LaneSpec(Convert.ToInt32(lane.TrimEnd('o'), 10), lane.EndsWith('o'))).ToArray();

        static Pose ToPose(Request owner) => Each(owner["packed"], Word) is { Length: Pose.Slots } packed
            ? new Pose(checked((byte)Word(owner["count"])), packed)
            : throw new FormatException($"a pose has {Pose.Slots} packed words");

        static TransformState ToTransform(Request owner) => new(
            FloatsOf(Each(owner["position"], HexWord)), QuatOf(Each(owner["rotation"], HexWord)), checked((byte)Word(owner["teleports"])));

        // Floats are cast in memory, never passed singly: Mono may widen one, which changes a signalling NaN.
        static Quat QuatOf(ReadOnlySpan<uint> bits) => MemoryMarshal.Cast<uint, Quat>(bits)[0];
        static uint[] BitsOf(Quat rotation) => MemoryMarshal.Cast<Quat, uint>(stackalloc Quat[] { rotation }).ToArray();
        static float[] FloatsOf(params uint[] bits) => MemoryMarshal.Cast<uint, float>(bits.AsSpan()).ToArray();

        static Fields Reply(params (string, object?)[] fields) => fields;
        static Fields Of(Pose pose) => Reply(("count", pose.Count), pose.Rotations is null ? ("packed", pose.Packed) : ("rotations", pose.Rotations));
        static Fields Of(Encoded encoded) => Reply(("bytes", Hex(encoded.Bytes)), ("bits", encoded.BitsWritten));

        static Fields Of(Rebuilt rebuilt) => Reply(
            rebuilt.Values is null ? ("bytes", Hex(rebuilt.Record)) : ("values", rebuilt.Values), ("bits", rebuilt.DeltaBitsRead));

        static Fields Of(TransformState transform) => Reply(
            ("position", Hex(MemoryMarshal.Cast<float, uint>(transform.Position.AsSpan()))), ("rotation", Hex(BitsOf(transform.Rotation))),
            ("teleports", transform.Teleports));

        static Fields Of(HeldRecord held) => held.Content switch
        {
            Pose pose => Of(pose),
            TransformState transform => Of(transform),
            uint[] values => Reply(("values", values)),
            _ => Reply(("bytes", Hex(held.Bytes))),
        };

        static Fields Of(TypeDescription type) => Reply(
            ("type_name", type.TypeName), ("type_id", type.TypeId), ("priority", type.Priority),
            ("lanes", string.Join(" ", type.Lanes.Select(lane => $"{lane.Bits}{(lane.Offset ? "o" : "")}"))));

        static string Hex(byte[] bytes) => BitConverter.ToString(bytes).Replace("-", "").ToLowerInvariant();
        static string[] Hex(ReadOnlySpan<uint> words) => Array.ConvertAll(words.ToArray(), word => $"{word:x8}");

        /// <summary>As much JSON as the protocol needs, since .NET Standard has none.</summary>
        sealed class Json
        {
            readonly string text;
            int position;

            Json(string text) => this.text = text;

            public static object? Parse(string text) => new Json(text).Value();

            /// <summary>A StringBuilder among the values holds JSON already.</summary>
            public static StringBuilder Write(StringBuilder json, object? value) => value switch
            {
                null => json.Append("null"),
                bool truth => json.Append(truth ? "true" : "false"),
                IFormattable number => json.Append(number.ToString(null, CultureInfo.InvariantCulture)),
                string words => json.Append('"').Append(Regex.Replace(words, @"[^ !#-\[\]-~]", unit => $"\\u{(int)unit.Value[0]:x4}")).Append('"'),
                StringBuilder written => json.Append(written),
                Quat rotation => Write(json, BitsOf(rotation)),
                uint[] words => json.Append('[').AppendJoin(',', words).Append(']'),
                Fields fields => Join(json, '{', fields, field => Write(json.Append('"').Append(field.Name).Append("\":"), field.Value), '}'),
                _ => Join(json, '[', ((IEnumerable)value).Cast<object?>(), item => Write(json, item), ']'),
            };

            static StringBuilder Join<T>(StringBuilder json, char open, IEnumerable<T> items, Action<T> write, char close)
            {
                int start = json.Append(open).Length;
                foreach (var item in items)
                {
                    if (json.Length > start) json.Append(',');
                    write(item);
                }
                return json.Append(close);
            }

            object? Value()
            {
                if (Skip('"')) return RestOfText();
                if (Skip('['))
                {
                    var items = new List<object?>();
                    while (HasItem(']', items.Count)) items.Add(Value());
                    return items;
                }
                if (Skip('{'))
                {
                    var fields = new Request();
                    while (HasItem('}', fields.Count))
                        fields[Text(Value())] = Skip(':') ? Value() : throw Expected(":");
                    return fields;
                }
                int start = position;
                while (position < text.Length && text[position] is not (',' or ']' or '}')) position++;
                var token = text.AsSpan(start, position - start).Trim();
                if (long.TryParse(token, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out long integer)) return integer;
                return token.ToString() switch
                {
                    "null" => null,
                    "true" => true,
                    "false" => false,
                    var number => double.Parse(number, CultureInfo.InvariantCulture),
                };
            }

            string RestOfText()
            {
                int start = position;
                while (position < text.Length && text[position] != '"') position += text[position] == '\\' ? 2 : 1;
                // JSON's escapes are among those of regular expressions.
                return position < text.Length ? Regex.Unescape(text[start..position++]) : throw Expected("the end of a string");
            }

            bool HasItem(char close, int before) => !Skip(close) && (before == 0 || Skip(',') ? true : throw Expected($", or {close}"));

            bool Skip(char wanted)
            {
                while (position < text.Length && char.IsWhiteSpace(text[position])) position++;
                if (position == text.Length || text[position] != wanted) return false;
                position++;
                return true;
            }

            FormatException Expected(string what) => new($"expected {what} at character {position}");
        }
    }
}
