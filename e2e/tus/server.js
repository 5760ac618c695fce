// A tus server on loopback, for the demo and the tests.
//   node e2e/tus/server.js DIRECTORY [PORT] [BYTES_PER_SECOND]
// It prints its endpoint. Loopback is too fast to watch, which is what the rate is for.
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { FileStore } from '@tus/file-store';
import { Server } from '@tus/server';

/** A request handler for /files. `limits.rate` may be changed while it runs. */
export function tusHandler(directory, limits = {}) {
  const datastore = new FileStore({ directory });
  const write = datastore.write.bind(datastore);
  async function* slowly(body) {
    for await (const piece of body) {
      yield piece;
      await setTimeout((1000 * piece.length) / limits.rate);
    }
  }
  datastore.write = (body, id, offset) => write(limits.rate ? Readable.from(slowly(body)) : body, id, offset);
  const server = new Server({ path: '/files', datastore });
  return (request, response) => server.handle(request, response);
}

export function listen(handler, port = 0) {
  const server = createServer(handler).listen(port, '127.0.0.1', () => {
    console.log(`http://127.0.0.1:${server.address().port}/files`);
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [directory, port = 0, rate = 0] = process.argv.slice(2);
  listen(tusHandler(directory, { rate: Number(rate) }), Number(port));
}
