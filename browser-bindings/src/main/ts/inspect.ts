import { inBrowser, inMemory, unavailable } from './environment.js';
import * as java from './java/index.js';

export interface Capabilities {
  /** With 'lease', a holder that stalls can be replaced. */
  locks: 'native' | 'lease';
  opfs: boolean;
}

export interface Claim {
  tab: string;
  mode: 'exclusive' | 'shared';
  label?: string;
}

/** A tab is named by an opaque id that every tab sees alike. */
export interface Inspection {
  thisTab: string;
  /** Databases and services. `followers` are the connected tabs other than the owner and the standby. */
  services: { name: string; kind: 'db' | 'service'; owner?: string; standby?: string; followers: string[] }[];
  /** `waiting` is in queue order. */
  locks: { name: string; held: Claim[]; waiting: Claim[] }[];
}

export async function capabilities(): Promise<Capabilities> {
  if (!inBrowser()) throw unavailable();
  return await (inMemory()?.capabilities() ?? java.capabilities());
}

/** Who holds and who awaits every lock in the origin, now. */
export async function inspect(): Promise<Inspection> {
  if (!inBrowser()) throw unavailable();
  return await (inMemory()?.inspect() ?? java.inspect());
}
