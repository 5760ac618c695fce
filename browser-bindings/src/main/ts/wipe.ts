import { checkKeys, checkWait } from './checks.js';
import { inBrowser, inMemory, unavailable } from './environment.js';
import * as java from './java/index.js';
import { callSite, placing } from './stacks.js';
import type { Wait } from './types.js';

/** For a logout: closes every tab's handles and removes all that any entry has stored. Rejects if something is left. */
export async function wipe(options?: Wait): Promise<void> {
  checkWait(options);
  checkKeys(options ?? {}, ['timeout', 'signal']);
  if (!inBrowser()) throw unavailable();
  await placing(inMemory()?.wipe(options) ?? java.wipe(options), callSite(wipe));
}
