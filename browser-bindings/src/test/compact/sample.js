// Makes small modules in the form of TeaVM's output, and runs them before and after they are compacted.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { compact } from '../../build/compact/index.js';

/** The runtime comes from a real entry, so that the module as it was means what TeaVM means by it. */
const built = readFileSync(new URL('../../../target/teavm/page.js', import.meta.url), 'utf8');
const RUNTIME = built
  .slice(built.indexOf('let $rt_'), built.indexOf('function jl_Object('))
  .replaceAll(/jl_String__init_\d*/g, 'jl_String__init_');

export const NO_MAP = JSON.stringify({ version: 3, sources: [], names: [], mappings: '' });
export const INTERFACE = 1537;

/** One class's row in the table of metadata. `name` is followed by the number of its package, and 1 is `dev.app`. */
export function row(id, facts = {}) {
  const { name = 0, parent = 'jl_Object', interfaces = '', modifiers = 1, nesting = 0, clinit = 0, methods } = facts;
  return `${id}, ${name}, ${parent}, [${interfaces}], ${modifiers}, ${nesting}, ${clinit}, ${methods ? `[${methods}]` : 0}`;
}

/** A module whose `main` has the given body. `after` goes where TeaVM puts what follows its tables. */
export function sample({ code = '', rows = [], strings = [], after = '', main = '', ofObject, ofString }) {
  return `"use strict";
    ${RUNTIME}
    function jl_Object() { this.$id$ = 0; }
    function jl_String() { jl_Object.call(this); this.$hashCode0 = 0; }
    let jl_String_$callClinit = () => { jl_String__clinit_(); }, jl_String__clinit_ = () => {},
      jl_String__init_0 = ($this, text) => { $this.$nativeString = text; },
      jl_String__init_ = (var_0) => { let var_1 = new jl_String(); jl_String__init_0(var_1, var_0); return var_1; };
    ${code}
    let main = () => { ${main} };
    $rt_packages([-1, "dev", 0, "app"]);
    $rt_metadata([${[row('jl_Object', { parent: 0, methods: ofObject }), row('jl_String', ofString), ...rows]}]);
    let $rt_byteArrayCls = $rt_arraycls($rt_bytecls), $rt_intArrayCls = $rt_arraycls($rt_intcls);
    $rt_stringPool(${JSON.stringify(strings)});
    ${after}
    export { main };`;
}

export const compacted = (code) => compact(code, NO_MAP).get('main').code;

export async function run(code) {
  const { main } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return main();
}

/** Asserts that `main` gives this both before and after, and gives the compacted text. */
export async function assertGives(parts, expected) {
  const before = sample(parts);
  const after = compacted(before);
  assert.deepEqual(await run(before), expected, 'as TeaVM wrote it');
  assert.deepEqual(await run(after), expected, 'once compacted');
  return after;
}
