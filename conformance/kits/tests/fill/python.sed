/^from typing/a import functools, struct, example_codec, example_connection
/^class Client/i\
@functools.cache\
def rotation(word):\
    return struct.unpack("4f", struct.pack("4I", *example_codec.unpack(word)))
/To do: make a new client/c\
        table = example_codec.Table(widths)\
        self.game = example_connection.Receiver(table, example_connection.pose_wire_index(table, names))
/raise NotImplementedError/c\
        stale = not self.game.receive(snapshot)\
        return stale, {entity: [rotation(word) for word in pose.packed[:pose.count]]\
                       for entity, pose in self.game.poses().items()}
