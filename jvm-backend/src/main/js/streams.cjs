const streams = require('web-streams-polyfill');
const { interfaces } = require('./idl.cjs');

const CHUNK = 1 << 16;

function streamOf(blob) {
  let at = 0;
  return new streams.ReadableStream({
    type: 'bytes',
    async pull(controller) {
      const chunk = await blob.slice(at, at + CHUNK).bytes();
      at += chunk.length;
      if (chunk.length > 0) {
        controller.enqueue(chunk);
      } else {
        controller.close();
        controller.byobRequest?.respond(0);
      }
    },
  });
}

module.exports = { ...interfaces({ ...streams }), streamOf };
