// A new TeaVM may write something that the passes would get wrong. Each such change must stop the build.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compact } from '../../build/compact/index.js';
import { assertGives, NO_MAP, row, sample } from './sample.js';

const KNOWN = {
  code: `
    function A() { let a = this; jl_Object.call(a); a.$one = 1; }
    function B() { jl_Object.call(this); this.$two = 2; }
    let A_get = ($this) => { return $this.$one; },
      A_sum = ($this, p, q) => { return p + q; },
      A_shown = ($this) => { return $rt_ustr($rt_s(0)); };`,
  rows: [
    row('A', { methods: '"$get", $rt_wrapFunction0(A_get), "$sum", function (p, q) { return A_sum(this, p, q); }' }),
    row('B', { modifiers: 17, clinit: '() => main()' }),
  ],
  strings: ['shown'],
  after: '(() => { let c; c = A.prototype; c.shown = $rt_callWithReceiver(A_shown); })();',
  main: 'new B(); return [new A().$get(), new A().$sum(1, 2), new A().shown()];',
};

/** What is replaced, what takes its place, and what the build then says that it expected. */
const CHANGES = [
  ['[], 17, 0,', '17, [], 0,', 'a row of metadata for B'],
  ['[], 17, 0,', '[], "final", 0,', 'a row of metadata for B'],
  ['() => main()', 'main', 'a row of metadata for B'],
  ['$rt_wrapFunction0(A_get)', 'A_get', 'a method of A'],
  ['$rt_wrapFunction0(A_get)', '$rt_bind(A_get)', 'a method of A'],
  ['{ return A_sum(', '{ check(); return A_sum(', 'a method that only forwards'],
  ['A_sum(this, p, q)', 'A_sum(p, q)', 'a method that only forwards'],
  ['A_sum(this, p, q)', 'A_sum(this, q, p)', 'a method that only forwards'],
  ['A_sum(this, p, q)', 'A_sum(null, p, q)', 'a method that only forwards'],
  ['function B() { jl_Object.call(this); this.$two = 2; }', 'let B = class {};', 'a constructor for B'],
  ['this.$two = 2;', 'this.$two = 2; register(this);', 'a constructor for B that only sets fields'],
  ['this.$two = 2;', 'this.$one = 2;', 'only one member named $one'],
  ['this.$two = 2;', 'this.$get = 2;', 'only one member named $get'],
  ['c.shown =', 'c[$rt_jso_marker] =', 'only methods among the exports of A'],
  [
    'c.shown = $rt_callWithReceiver(A_shown)',
    'Object.defineProperty(c, "shown", {})',
    'only methods among the exports of A',
  ],
  ['A_shown = ($this) =>', 'A_shown = function ($this)', 'A_shown to have fixed parameters'],
  ['A_shown = ($this) =>', 'A_shown = ($this, ...more) =>', 'A_shown to have fixed parameters'],
  ['$rt_s(0)', '$rt_s(1)', 'each constant to be in the pool'],
  ['$rt_s(0)', '$rt_s(at)', 'each constant to be in the pool'],
  ['export { main };', 'main(); export { main };', 'only known statements outside functions'],
  ['new A().shown()', 'A[$rt_meta].parent', "no reflection but a class's name"],
];

test('the module that the changes start from is accepted', async () => {
  await assertGives(KNOWN, [1, 3, 'shown']);
});

for (const [from, to, expected] of CHANGES) {
  test(`${to} in place of ${from} stops the build`, () => {
    const changed = sample(KNOWN).replace(from, () => to);

    assert.throws(() => compact(changed, NO_MAP), { message: `TeaVM's output has changed: expected ${expected}.` });
  });
}

test('every guard in the passes has a change that trips it', () => {
  const folder = new URL('../../build/compact/', import.meta.url);
  const passes = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), 'utf8'));
  const messages = [...passes.join('').matchAll(/^ +expect\(.*?(['"`])((?:(?!\1).)*)\1,?\s*\);$/gms)];
  const patterns = messages.map(([, , message]) => new RegExp(`^${message.replaceAll(/\$\{.*?\}/g, '\\S+')}$`));

  assert.equal(patterns.length, passes.join('').match(/^ +expect\(/gm).length);
  assert.deepEqual(
    patterns.filter((pattern) => !CHANGES.some(([, , expected]) => pattern.test(expected))),
    [],
  );
});
