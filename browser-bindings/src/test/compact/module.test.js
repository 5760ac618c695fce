import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addMapping, GenMapping, toEncodedMap } from '@jridgewell/gen-mapping';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { compact } from '../../build/compact/index.js';
import { assertGives, NO_MAP, row, run, sample } from './sample.js';

function positionOf(word, code) {
  const lines = code.slice(0, code.indexOf(word)).split('\n');
  return { line: lines.length, column: lines.at(-1).length };
}

test('what follows the tables runs in its order, and can use the classes', async () => {
  await assertGives(
    {
      code: 'let A = $rt_classWithoutFields(), log = [];',
      rows: [row('A')],
      after: 'log.push(1); let made = new A(); log.push(made instanceof A);',
      main: 'return log;',
    },
    [1, true],
  );
});

test("a string still turns into its text, and an object's description for debuggers is dropped", async () => {
  const after = `
    jl_String.prototype.toString = function () { return $rt_ustr(this); };
    jl_Object.prototype.__teavm_class__ = function () { return "for a debugger"; };`;

  const code = await assertGives({ after, strings: ['text'], main: 'return String($rt_s(0));' }, 'text');

  assert.doesNotMatch(code, /for a debugger/);
});

test('a cast to a long cuts towards zero and stops at the ends, as in Java', async () => {
  const main = 'return [-1.9, -0, 2 ** 53, NaN, 2 ** 63, Infinity, -1e300].map(Long_fromNumber);';

  const casts = await run(compact(sample({ main }), NO_MAP).code);

  assert.deepEqual(casts, [-1n, 0n, 2n ** 53n, 0n, 2n ** 63n - 1n, 2n ** 63n - 1n, -(2n ** 63n)]);
});

test('code that has moved into a class still maps to its line of Java', () => {
  const before = sample({
    code: 'let A = $rt_classWithoutFields(), A_run = ($this) => {\n return marker; };',
    rows: [row('A', { methods: '"$run", $rt_wrapFunction0(A_run)' })],
  });
  const toJava = new GenMapping();
  addMapping(toJava, { generated: positionOf('marker', before), source: 'A.java', original: { line: 7, column: 0 } });

  const { code, map } = compact(before, JSON.stringify(toEncodedMap(toJava)));

  const sourceOf = (word) => originalPositionFor(new TraceMap(map), positionOf(word, code));
  assert.deepEqual([sourceOf('marker').source, sourceOf('marker').line], ['A.java', 7]);
  assert.equal(sourceOf('$rt_seed').source, null);
});
