// A SharedWorker that gives the two pages that send the same key one end each of a MessageChannel.
// A page withdraws by sending null. One that died cannot, so requests also expire.
const PATIENCE = 30_000;

const waiting = new Map<string, MessagePort>();

addEventListener('connect', (event) => {
  const page = (event as MessageEvent).ports[0] as MessagePort;
  let asked = '';
  const forget = () => {
    if (waiting.get(asked) === page) waiting.delete(asked);
    page.close();
  };
  page.onmessage = ({ data: key }: MessageEvent<string | null>) => {
    if (key === null) return forget();
    const other = waiting.get(key);
    if (other) {
      waiting.delete(key);
      const { port1, port2 } = new MessageChannel();
      other.postMessage(null, [port1]);
      page.postMessage(null, [port2]);
    } else {
      asked = key;
      waiting.set(key, page);
      setTimeout(forget, PATIENCE);
    }
  };
});

export {};
