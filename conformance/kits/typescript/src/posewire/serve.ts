// The adapter loop of spec/adapter-protocol.md.

import { Console } from "node:console";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { type Codec, Refused } from "./codec.js";
import { type Handler, operations, type Request } from "./operations.js";

/** Answers the requests on standard input until it ends. */
export async function serve(codec: Codec): Promise<void> {
  // A console.log in the codec must not land among the replies.
  globalThis.console = new Console(process.stderr);
  const handlers = operations(codec);
  const hello = { protocol: 1, name: codec.name, version: codec.version, ops: [...handlers.keys()] };
  handlers.set("hello", () => hello);

  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === "") continue;
    if (!process.stdout.write(answer(codec, handlers, line.trim()))) {
      await once(process.stdout, "drain");
    }
  }
}

function answer(codec: Codec, handlers: Map<string, Handler>, line: string): Buffer {
  let id: number | undefined;
  try {
    const request = JSON.parse(line) as Request;
    id = request.id;
    try {
      return serialise({ id, ...(handlers.get(request.op)?.(strict(request)) ?? { unsupported: true }) });
    } finally {
      codec.afterRequest?.();
    }
  } catch (problem) {
    if (problem instanceof Refused) return serialise({ id, refused: problem.message });
    console.error(problem);
    return serialise({ id, error: String(problem) });
  }
}

/** To read a field that the request lacks is then an error that names it. */
function strict(request: Request): Request {
  return new Proxy(request, {
    get(fields, name: keyof Request) {
      if (!Object.hasOwn(fields, name)) throw new Error(`the field '${name}' is missing`);
      return fields[name];
    },
  });
}

/** One line of JSON. Bytes under `raw` follow the line, which holds only their length. */
function serialise(reply: Record<string, unknown> & { raw?: Uint8Array }): Buffer {
  const line = Buffer.from(JSON.stringify({ ...reply, raw: reply.raw?.length }) + "\n");
  return reply.raw ? Buffer.concat([line, reply.raw]) : line;
}
