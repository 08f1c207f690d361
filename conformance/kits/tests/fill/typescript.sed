/^import type/a import { unpack } from "./rotation.js";\nimport { Receiver } from "./snapshot.js";
s|(/\* \(.*\) \*/)|(\1)|
/To do: make a new client/c const client = new Receiver(widths, names);
/to do: give the snapshot/c return client.receive(snapshot);
/to do: list/c\
        return client.poses().map(({ entity, count, packed }) => ({ entity, rotations: packed.slice(0, count).map(unpack) }));
