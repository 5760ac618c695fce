import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives, compacted, run, sample } from './sample.js';

test('a value that is used once moves to its use', async () => {
  const code = 'let twice = (n) => 2 * n;';

  const after = await assertGives({ code, main: 'let a, b; a = twice(1); b = twice(a); a = b + 1; return a;' }, 5);

  assert.match(after, /return twice\(twice\(1\)\) \+ 1;/);
});

test('a property that is called does not become a method, and a closure keeps its variable', async () => {
  const code = 'let box = { get: function () { return typeof this; } };';
  const main = 'let a, b, c; b = 1; c = () => b; b = 2; box.n = b; a = box.get; return [a(), c()];';

  await assertGives({ code, main }, ['undefined', 2]);
});

/** A function of random assignments, effects, branches, loops and jumps. */
function randomMain(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % count;
  };
  const pick = (...makers) => makers[below(makers.length)]();
  const local = () => 'abc'[below(3)];
  const value = (depth = 2) => {
    const part = () => value(depth - 1);
    if (depth === 0)
      return pick(
        local,
        local,
        local,
        () => 'box.n',
        () => 'count',
        () => below(9),
      );
    return pick(
      part,
      part,
      () => `note(${part()})`,
      () => `(${part()} - ${part()})`,
      () => `(${part()} & 1 ? ${part()} : ${part()})`,
      () => `(${part()} & 1 && ${part()})`,
    );
  };
  const block = (depth, jumps) => Array.from({ length: 1 + below(4) }, () => statement(depth, jumps)).join(' ');
  const assign = () => `${local()} = ${value()};`;
  function statement(depth, jumps) {
    const inner = (...more) => block(depth - 1, [...jumps, ...more]);
    const label = `l${depth}`;
    const plain = [assign, assign, assign, () => `note(${value()});`, () => `box.n = ${value()};`];
    if (jumps.length) plain.push(() => `if (${value()} & 1) ${jumps[below(jumps.length)]};`);
    if (depth === 0) return pick(...plain);
    return pick(
      ...plain,
      () => `if (${value()} & 1) { ${inner()} } else { ${inner()} }`,
      () => `${label}: { ${inner(`break ${label}`)} }`,
      () => `${label}: while (note(0) % 4 && count < 99) { ${inner('break', 'continue', `continue ${label}`)} }`,
      () => `switch (${value()} & 3) { case 0: ${inner('break')} case 1: ${inner()} break; default: ${inner()} }`,
    );
  }
  return `() => { let a, b, c; a = 1; b = 2; c = 3; ${block(2, [])} ${block(2, [])} return ${value()}; }`;
}

test('random functions give the same results, with the same effects in the same order', async () => {
  const functions = Array.from({ length: 1500 }, (_, seed) => randomMain(seed));
  const code = `let count = 0, noted = [], box = { n: 0 }, all = [${functions}];
    let note = (n) => { noted.push(n); box.n = box.n + 1; count = count + 1; return count; };`;
  const before = sample({ code, main: 'return all.map((each) => { count = 0; return [each(), noted.splice(0)]; });' });
  const after = compacted(before);

  assert.deepEqual(await run(after), await run(before));
  const assignments = (text) => text.match(/\b[abc] = /g).length;
  assert.ok(assignments(before) - assignments(after) > 300, `${assignments(before) - assignments(after)} moved`);
});
