// Writes the first script of every context. It keeps the built-ins that the other files use, before a page can replace them.
// It has no loops, since a context would spend more time in those than in all else that it starts with.

const TYPED_ARRAY = 'Object.getPrototypeOf(Uint8Array)';
const TYPES =
  `Array ArrayBuffer DataView Date Function Map Number Promise RegExp Set String TextDecoder TextEncoder WeakMap
  WeakRef WeakSet ${TYPED_ARRAY}`.split(/\s+/);

function methodsOf(name) {
  const { prototype } = name === TYPED_ARRAY ? Object.getPrototypeOf(Uint8Array) : globalThis[name];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([key, { value }]) => typeof value === 'function' && key !== 'constructor')
    .map(([key]) => key);
  // Not every version of Node.js has it.
  return name === 'ArrayBuffer' ? [...new Set([...own, 'transfer'])] : own;
}

/** The names under which a call may reach a built-in method. */
export const METHODS = new Set(TYPES.flatMap(methodsOf));

/** Only the static methods of promises and typed arrays look at their receiver. */
const valueAt = (path) => (/^(Promise|\w+\dArray)\.\w+$/.test(path) ? `${path}.bind(${path.split('.')[0]})` : path);

/** `paths` are such as "JSON.parse". The original of each of `methods` is kept beside it, under a symbol. */
export function builtInsScript({ paths, methods }) {
  const values = [...paths].map((path) => `'${path}': ${valueAt(path)}`);
  const symbols = [...methods].map((name) => `${name}: Symbol.for('emulated.original.${name}')`);
  const copies = TYPES.flatMap((type) => [
    `holder = ${type}.prototype;`,
    ...methodsOf(type)
      .filter((name) => methods.has(name))
      .map((name) => `keep(holder, methods.${name}, { value: holder.${name} });`),
  ]);
  return `const methods = { ${symbols} };
    const builtIns = { methods, ${values} };
    const keep = Object.defineProperty;
    let holder;
    ${copies.join('\n')}`;
}
