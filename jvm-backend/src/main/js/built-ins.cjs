// The first script of every context. It keeps the built-ins that the other files use, before a page can replace them, and
// gives those files `require`. The build lists what they use in USED, and rewrites them to look here: see compile.js.
const builtIns = { __proto__: null, methods: { __proto__: null } };
const { defineProperty, getOwnPropertyNames, getPrototypeOf } = Object;
const TypedArray = getPrototypeOf(Uint8Array);

for (const path of USED.paths) {
  let holder;
  let value = globalThis;
  for (const name of path.split('.')) [holder, value] = [value, value[name]];
  // Only these static methods look at their receiver.
  builtIns[path] = holder === Promise || getPrototypeOf(holder) === TypedArray ? value.bind(holder) : value;
}

for (const name of USED.methods) builtIns.methods[name] = Symbol.for(`emulated.original.${name}`);
for (const { prototype } of [
  Array,
  ArrayBuffer,
  DataView,
  Date,
  Function,
  Map,
  Number,
  Promise,
  RegExp,
  Set,
  String,
  TextDecoder,
  TextEncoder,
  TypedArray,
  WeakMap,
  WeakRef,
  WeakSet,
]) {
  for (const name of getOwnPropertyNames(prototype)) {
    if (name in builtIns.methods) defineProperty(prototype, builtIns.methods[name], { value: prototype[name] });
  }
}

const modules = { __proto__: null };

// biome-ignore lint/correctness/noUnusedVariables: The build's wrapper returns it.
function require(name) {
  let module = modules[name];
  if (!module) {
    const loaded = load(name);
    module = modules[name] = { exports: typeof loaded === 'function' ? {} : loaded };
    if (typeof loaded === 'function') loaded(require, module, module.exports, builtIns);
  }
  return module.exports;
}
