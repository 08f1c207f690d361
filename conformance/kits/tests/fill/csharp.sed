/^using Posewire;/a using Posewire.Example;\nusing System.Linq;
/To do: make a new client/c\
        var table = Table.For(widths);\
        var client = new Receiver(table, Identity.WireIndex(table, names));\
        Console.WriteLine("a log line"); // It must not land among the replies.
/throw new NotImplementedException/c\
            var (stale, poses) = client.Receive(snapshot);\
            return new Received(stale, poses.ToDictionary(held => held.Key, held =>\
                Pose.FromRotations(held.Value.Packed.Take(held.Value.Count).Select(Rotation.Unpack).ToArray())));
