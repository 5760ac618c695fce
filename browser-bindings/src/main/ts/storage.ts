import { inBrowser, inMemory, unavailable } from './environment.js';
import { BatonError } from './errors.js';

export interface StorageUsage {
  /** Bytes that the whole origin uses and may use, as the browser estimates them. */
  usage: number;
  quota: number;
  /** Whether the browser has promised not to evict them. */
  persistent: boolean;
}

/** In a test, nothing is on a disk, and nothing is evicted. */
const IN_MEMORY = {
  estimate: async () => ({ usage: 0, quota: Number.POSITIVE_INFINITY }),
  persisted: async () => true,
  persist: async () => true,
};

function manager(): Omit<StorageManager, 'getDirectory'> {
  if (inMemory()) return IN_MEMORY;
  if (!inBrowser()) throw unavailable();
  if (!navigator.storage)
    throw new BatonError(
      'STORAGE_UNAVAILABLE',
      'There is no navigator.storage: the page is not on https, or the browser lacks it.',
    );
  return navigator.storage;
}

export async function storageUsage(): Promise<StorageUsage> {
  const [{ usage = 0, quota = 0 }, persistent] = await Promise.all([manager().estimate(), manager().persisted()]);
  return { usage, quota, persistent };
}

/** Asks the browser, from a page, not to evict this origin's data. Firefox asks the user. */
export async function persistStorage(): Promise<boolean> {
  return manager().persist();
}
