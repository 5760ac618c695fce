// Makes random methods in the style of TeaVM's, and runs each before and after its temporaries are folded.
import { deepStrictEqual } from 'node:assert';
import { generate } from 'astring';
import { statements } from '../../../../browser-bindings/src/build/compact/syntax.js';
import { foldTemporaries } from '../../../../browser-bindings/src/build/compact/temporaries.js';

const METHODS = 1000;

function randomMethod(seed) {
  let state = seed;
  let labels = 0;
  function pick(...choices) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const choice = choices[Math.floor((state / 2 ** 32) * choices.length)];
    return typeof choice === 'function' ? choice() : choice;
  }
  const local = () => pick('a', 'b', 'c', 'd');

  function value(depth) {
    if (depth === 0) return pick(local, local, local, 'object.field', 'shared', '1');
    const part = () => value(depth - 1);
    return pick(
      part,
      part,
      () => `effect(${part()})`,
      () => `effect(${part()}, ${part()})`,
      () => `(${part()} - ${part()})`,
      () => `(${part()} % 2 && ${part()})`,
      () => `(${part()} % 2 ? ${part()} : ${part()})`,
    );
  }

  function block(depth, jumps) {
    return Array.from({ length: pick(1, 2, 3, 4) }, () => statement(depth, jumps)).join('\n');
  }

  function statement(depth, jumps) {
    const assign = () => `${local()} = ${value(pick(0, 1, 2))};`;
    const other = () => pick(`${pick('object.field', 'shared')} = ${value(1)};`, `effect(${value(1)});`);
    const jump = () => `if (${value(1)} % 2) ${pick(`return ${value(1)}`, ...jumps, ...jumps)};`;
    if (depth === 0 || pick(true, false)) return pick(assign, assign, assign, other, jump);
    const label = `l${labels++}`;
    const inner = (...more) => block(depth - 1, [...jumps, ...more]);
    return pick(
      () => `if (${value(1)} % 2) { ${inner()} } else { ${inner()} }`,
      () => `${label}: { ${inner(`break ${label}`)} }`,
      () =>
        `${label}: while (again(${local()})) { ${inner('break', 'continue', `break ${label}`, `continue ${label}`)} }`,
      () => `switch (${value(0)} & 3) { case 0: ${inner('break')} case 1: ${inner('break')} default: ${inner()} }`,
      () => `try { ${inner()} } catch (error) { ${inner()} }`,
    );
  }

  return `(a, b) => { let c, d; c = 3; d = 4; ${block(2, [])} ${block(2, [])} return ${local()}; }`;
}

/** Everything that the method does and gives. An effect changes what the method can read, and sometimes throws. */
function outcomes(method) {
  const run = new Function(
    'input',
    `const log = [], object = { field: 5 };
    let shared = 6, rounds = 0;
    const again = (value) => log.push(value) && ++rounds % 4 && rounds < 30;
    function effect(...values) {
      log.push(values);
      object.field += log.length;
      shared += 3;
      if ((log.length + input) % 7 === 0) throw 'thrown';
      return log.length;
    }
    try { log.push((${method})(input, 2)); } catch (error) { log.push(error); }
    return [log, object, shared];`,
  );
  return [0, 1, 2, 3, 4, 5].map(run);
}

let changed = 0;
for (let seed = 1; seed <= METHODS; seed++) {
  const method = statements(randomMethod(seed))[0].expression;
  const before = generate(method);
  foldTemporaries(method, new Set(['effect', 'again', 'object']));
  const after = generate(method);
  deepStrictEqual(outcomes(after), outcomes(before), `Seed ${seed}:\n${before}\nbecame\n${after}`);
  if (after !== before) changed++;
}
console.log(changed);
