// The `require` of the other files. The build puts `builtIns` before it, and Java gives it `load`.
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
