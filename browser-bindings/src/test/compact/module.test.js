import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addMapping, GenMapping, toEncodedMap } from '@jridgewell/gen-mapping';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { compact } from '../../build/compact/index.js';
import { assertGives, compacted, NO_MAP, row, run, sample } from './sample.js';

function positionOf(word, code) {
  const lines = code.slice(0, code.indexOf(word)).split('\n');
  return { line: lines.length, column: lines.at(-1).length };
}

test("an object's description for debuggers is dropped", async () => {
  const after = 'jl_Object.prototype.__teavm_class__ = function () { return "for a debugger"; };';

  assert.doesNotMatch(await assertGives({ after, main: 'return 1;' }, 1), /for a debugger/);
});

test('entries share one copy of what they both use, a variable too, and load nothing else', async () => {
  const program = sample({
    code: `let count = 0, add = () => { count = count + 1; return "added"; }, read = () => { return count; },
      onlyInB = () => { return "only in b"; }, $rt_export_class_AEntry_1 = {}, $rt_export_class_BEntry_2 = {};`,
    after: `(() => { let c;
      c = $rt_export_class_AEntry_1; c.read = read;
      c = $rt_export_class_BEntry_2; c.add = add; c.own = onlyInB; })();`,
  });
  const modules = compact(program, NO_MAP);
  const url = (name) =>
    `data:text/javascript,${encodeURIComponent(modules.get(name).code.replaceAll(/'\.\/java\/(.*)\.js'/g, (_, from) => JSON.stringify(url(from))))}`;

  const [a, b] = [await import(url('a')), await import(url('b'))];

  assert.deepEqual([a.read(), b.add(), a.read(), b.own()], [0, 'added', 1, 'only in b']);
  assert.doesNotMatch(url('a'), /only/);
});

test('a cast to a long cuts towards zero and stops at the ends, as in Java', async () => {
  const main = 'return [-1.9, -0, 2 ** 53, NaN, 2 ** 63, Infinity, -1e300].map(Long_fromNumber);';

  const casts = await run(compacted(sample({ main })));

  assert.deepEqual(casts, [-1n, 0n, 2n ** 53n, 0n, 2n ** 63n - 1n, 2n ** 63n - 1n, -(2n ** 63n)]);
});

test('code that has moved into a class still maps to its line of Java', () => {
  const before = sample({
    code: 'let A = $rt_classWithoutFields(), A_run = ($this) => {\n return marker; };',
    rows: [row('A', { methods: '"$run", $rt_wrapFunction0(A_run)' })],
    main: 'return new A();',
  });
  const toJava = new GenMapping();
  addMapping(toJava, { generated: positionOf('marker', before), source: 'A.java', original: { line: 7, column: 0 } });

  const { code, map } = compact(before, JSON.stringify(toEncodedMap(toJava))).get('main');

  const sourceOf = (word) => originalPositionFor(new TraceMap(map), positionOf(word, code));
  assert.deepEqual([sourceOf('marker').source, sourceOf('marker').line], ['A.java', 7]);
  assert.equal(sourceOf('main').source, null);
});
