// What browsers add to the engine's WebAssembly: streaming, and modules that can be cloned.
const host = require('java:realm');
const { engineWebAssembly: engine } = require('./globals.cjs');
const { fromHost, toHost, viewOf } = require('./idl.cjs');

const { missingMembers } = require('./missing.cjs');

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

/** The engine takes a module that needs what it lacks for a malformed one. */
function explained(error) {
  const lacks = [
    [
      /section ID: 13|(import|export) type.* (0x0)?4\b|opcode.*0x(0[6-9a]|1[89f])\b/i,
      'WebAssembly exception handling, with its tags,',
    ],
    [/function type|value type|opcode.*0xfb/i, 'WebAssembly GC, with its typed references,'],
  ];
  const feature = error instanceof engine.CompileError && lacks.find(([sign]) => sign.test(error.message))?.[1];
  if (feature)
    error.message = `${feature} is not emulated by EmulatedBrowser, and this module seems to use it: ${error.message}`;
  return error;
}

function complete() {
  const { Memory, Module, instantiate } = engine;
  missingMembers(engine, 'WebAssembly', ['Exception', 'JSTag', 'Tag']);
  const moduleOf = (bytes) => {
    const source = viewOf(bytes).slice();
    try {
      return remember(new Module(source), source);
    } catch (error) {
      throw explained(error);
    }
  };
  const compile = async (bytes) => moduleOf(bytes);
  async function instantiateEither(source, imports) {
    if (source instanceof Module) return instantiate(source, imports);
    const module = moduleOf(source);
    return { module, instance: await instantiate(module, imports) };
  }
  return Object.assign(engine, {
    Module: new Proxy(Module, { construct: (_, [bytes]) => moduleOf(bytes) }),
    Memory: new Proxy(Memory, {
      construct(_, [limits]) {
        if (limits?.shared)
          throw require('./dom-exception.cjs').notEmulated('A shared WebAssembly.Memory, for threads,');
        return new Memory(limits);
      },
    }),
    compile,
    instantiate: instantiateEither,
    compileStreaming: async (source) => compile(await bodyOf(source)),
    instantiateStreaming: async (source, imports) => instantiateEither(await bodyOf(source), imports),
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
