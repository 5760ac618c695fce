// What browsers add to the engine's WebAssembly: streaming, and modules that can be cloned.
const host = require('java:realm');
const { engineWebAssembly: engine } = require('./globals.cjs');
const { fromHost, toHost, viewOf } = require('./idl.cjs');

const sources = new WeakMap();

function remember(module, source) {
  sources.set(module, source);
  return module;
}

async function bodyOf(source) {
  const response = await source;
  if (!response.ok) throw new TypeError(`${response.url} gave HTTP status ${response.status}.`);
  if (response.headers.get('content-type') !== 'application/wasm') {
    throw new TypeError(`${response.url} was not served as application/wasm.`);
  }
  return response.arrayBuffer();
}

function complete() {
  const { Module, compile, instantiate } = engine;
  return Object.assign(engine, {
    Module: new Proxy(Module, {
      construct: (_, [bytes]) => remember(new Module(bytes), viewOf(bytes).slice()),
    }),
    async compile(bytes) {
      const source = viewOf(bytes).slice();
      return remember(await compile(source), source);
    },
    async instantiate(source, imports) {
      if (source instanceof Module) return instantiate(source, imports);
      const module = await engine.compile(source);
      return { module, instance: await instantiate(module, imports) };
    },
    compileStreaming: async (source) => engine.compile(await bodyOf(source)),
    instantiateStreaming: async (source, imports) => engine.instantiate(await bodyOf(source), imports),
  });
}

function unavailable() {
  const refuse = () => {
    throw new Error(`WebAssembly needs JDK 21 or later, and this is JDK ${host.jdk()}.`);
  };
  const namespace = {};
  for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']) {
    namespace[name] = async () => refuse();
  }
  for (const name of ['validate', 'Module', 'Instance', 'Memory', 'Table', 'Global']) {
    namespace[name] = new Proxy(class {}, { apply: refuse, construct: refuse });
  }
  for (const name of ['CompileError', 'LinkError', 'RuntimeError']) namespace[name] = class extends Error {};
  return namespace;
}

module.exports = {
  WebAssembly: engine ? complete() : unavailable(),
  sourceOf: (compiled) => toHost(sources.get(compiled)),
  revive: (_kind, _data, source) => new engine.Module(fromHost(require('java:blob').read(source))),
};
