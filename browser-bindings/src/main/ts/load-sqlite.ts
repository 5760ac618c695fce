// Loads the official sqlite3.wasm. Its own loader brings a file system and an API of which we would use nothing.

const PAGE = 65_536;
const FIRST_PAGES = 128;
const MOST_PAGES = 32_768;
const ENOSYS = 52;

export function loadSqlite(address: string | URL): Promise<WebAssembly.Exports> {
  return startSqlite(async (imports) => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`the server said ${response.status}`);
    // Not every server knows the type that streaming asks for.
    const typed = new Response(response.body, { headers: { 'Content-Type': 'application/wasm' } });
    return (await WebAssembly.instantiateStreaming(typed, imports)).instance;
  });
}

/** The wasm's exports, with its memory. */
export async function startSqlite(
  instantiate: (imports: WebAssembly.Imports) => Promise<WebAssembly.Instance>,
): Promise<WebAssembly.Exports> {
  const memory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: MOST_PAGES });
  const words = (at: number) => new Int32Array(memory.buffer, at);
  const given: Record<string | symbol, unknown> = {
    memory,
    emscripten_date_now: () => Date.now(),
    emscripten_get_now: () => performance.now(),
    emscripten_get_heap_max: () => MOST_PAGES * PAGE,
    emscripten_resize_heap(wanted: number) {
      const pages = memory.buffer.byteLength / PAGE;
      try {
        memory.grow(Math.max(Math.ceil((wanted >>> 0) / PAGE) - pages, Math.min(pages >> 2, MOST_PAGES - pages)));
        return 1;
      } catch {
        return 0;
      }
    },
    /** Fills the first six fields of a `struct tm`, which are those that SQLite reads. */
    _localtime_js(seconds: bigint, tm: number) {
      const at = new Date(Number(seconds) * 1000);
      words(tm).set([
        at.getSeconds(),
        at.getMinutes(),
        at.getHours(),
        at.getDate(),
        at.getMonth(),
        at.getFullYear() - 1900,
      ]);
      return 0;
    },
    environ_sizes_get(count: number, bytes: number) {
      words(count)[0] = words(bytes)[0] = 0;
      return 0;
    },
    environ_get: () => 0,
  };
  // The rest are the system calls of SQLite's own files, which ours replace.
  const imports = new Proxy({}, { get: (_, name) => given[name] ?? (() => -ENOSYS) });

  const instance = await instantiate({ env: imports, wasi_snapshot_preview1: imports });
  (instance.exports.__wasm_call_ctors as () => void)();
  return { ...instance.exports, memory };
}
