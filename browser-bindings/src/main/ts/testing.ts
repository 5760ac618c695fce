import { checkName } from './checks.js';
import { inMemory, TESTING } from './environment.js';
import { type InMemory, newOrigin } from './in-memory.js';

const renew = () => Object.assign(globalThis, { [TESTING]: newOrigin(inMemory()) });
const origin = () => inMemory() as InMemory;

let resetting: Promise<void> | undefined;

if (!inMemory()) renew();
// As in a page, an error that has no caller is logged and ends nothing. A watch that a reset closes is no news.
globalThis.reportError ??= (error) => {
  if (!(resetting && error?.code === 'CLOSED')) console.error(error);
};
// Those of jsdom 27 and earlier can only be read in this way.
Blob.prototype.arrayBuffer ??= function (this: Blob) {
  return new Promise((read, failed) => {
    const reader = new FileReader();
    reader.onload = () => read(reader.result as ArrayBuffer);
    reader.onerror = () => failed(reader.error);
    reader.readAsArrayBuffer(this);
  });
};

/** Closes every handle and forgets all data. Nothing then keeps the process alive. */
export function resetOrigin(): Promise<void> {
  resetting ??= origin()
    .end()
    .finally(() => {
      renew();
      resetting = undefined;
    });
  return resetting;
}

/** Ends that database's owner without warning, as a crashed tab's would end. Open handles go on. */
export async function crashOwner(database: string): Promise<void> {
  checkName(database, "A database's name");
  origin().crashOwner(database);
}
