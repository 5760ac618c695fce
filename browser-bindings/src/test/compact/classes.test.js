import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { assertGives, compacted, INTERFACE, row, run, sample } from './sample.js';

const plain = (...ids) => ids.map((id) => `let ${id} = $rt_classWithoutFields();`).join('');

test('a method is inherited or overridden', async () => {
  const code = await assertGives(
    {
      code: `${plain('Parent', 'Child')}
        let Parent_name = ($this) => { return "parent"; },
          Parent_greet = ($this, $whom) => { return $this.$name() + " greets " + $whom; },
          Child_name = ($this) => { return "child"; };`,
      rows: [
        row('Parent', {
          methods: '"$name", $rt_wrapFunction0(Parent_name), "$greet", $rt_wrapFunction1(Parent_greet)',
        }),
        row('Child', { parent: 'Parent', methods: '"$name", $rt_wrapFunction0(Child_name)' }),
      ],
      main: 'return [new Parent().$greet("a"), new Child().$greet("b")];',
    },
    ['parent greets a', 'child greets b'],
  );

  assert.match(code, /Child = class extends Parent/);
  assert.doesNotMatch(code, /Parent_greet|Child_name|\$rt_metadata\(/);
});

test('a function stays where it has two names, two classes, a direct caller or no block', async () => {
  await assertGives(
    {
      code: `${plain('A', 'B')}
        let twice = ($this) => { return 1; }, shared = ($this) => { return 2; },
          direct = ($this) => { return 3; }, short = ($this) => 4;`,
      rows: [
        row('A', { methods: '["$a", "$bridge"], $rt_wrapFunction0(twice), "$b", $rt_wrapFunction0(shared)' }),
        row('B', {
          methods: '"$b", $rt_wrapFunction0(shared), "$c", $rt_wrapFunction0(direct), "$d", $rt_wrapFunction0(short)',
        }),
      ],
      main: 'let a = new A(), b = new B(); return [a.$a(), a.$bridge(), a.$b(), b.$b(), b.$c(), direct(b), b.$d()];',
    },
    [1, 1, 2, 2, 3, 3, 4],
  );
});

test('a method may call itself, and assign to its receiver and its parameters', async () => {
  await assertGives(
    {
      code: `${plain('A')}
        let sum = ($this, $n) => { return $n ? $n + sum($this, $n - 1) : 0; },
          reuse = ($this, $n) => { $this = $n; $n = 2; return $this * $n; };`,
      rows: [row('A', { methods: '"$sum", $rt_wrapFunction1(sum), "$reuse", $rt_wrapFunction1(reuse)' })],
      main: 'return [new A().$sum(3), new A().$reuse(5)];',
    },
    [6, 10],
  );
});

test('a method of many parameters gets them in order', async () => {
  await assertGives(
    {
      code: `${plain('A')} let many = ($this, a, b, c, d, e) => { return [$this instanceof A, a, b, c, d, e]; };`,
      rows: [row('A', { methods: '"$many", function (p, q, r, s, t) { return many(this, p, q, r, s, t); }' })],
      main: 'return new A().$many(1, 2, 3, 4, 5);',
    },
    [true, 1, 2, 3, 4, 5],
  );
});

test('JavaScript can call the exported methods of each class, and of its subclasses', async () => {
  await assertGives(
    {
      code: `${plain('A', 'B', 'C')}
        let A_add = ($this, a, b) => { return a + b; }, B_add = ($this) => { return $this instanceof C; };`,
      rows: [row('A'), row('B'), row('C', { parent: 'B' })],
      after: `(() => {
        let c;
        c = A.prototype; c.add = $rt_callWithReceiver(A_add);
        c = B.prototype; c.add = $rt_callWithReceiver(B_add);
      })();`,
      main: 'return [new A().add(1, 2), new C().add()];',
    },
    [3, true],
  );
});

test('an interface is found through a superclass, and through an interface that nothing names', async () => {
  const code = await assertGives(
    {
      code: plain('Named', 'Unnamed', 'Parent', 'Child', 'Stranger'),
      rows: [
        row('Parent', { interfaces: 'Unnamed' }),
        row('Child', { parent: 'Parent' }),
        row('Unnamed', { interfaces: 'Named', modifiers: INTERFACE }),
        row('Named', { modifiers: INTERFACE }),
        row('Stranger'),
      ],
      main: 'return [new Child(), new Parent(), new Stranger(), null, {}].map((it) => $rt_isInstance(it, Named));',
    },
    [true, true, false, false, false],
  );

  assert.doesNotMatch(code, /Unnamed/);
});

test('a class has its name, and knows its parent', async () => {
  const main = `return [Parent, Inner, Nameless, Loose].map((type) => [jl_Class_getName(type), jl_Class_getSimpleName(type)])
    .concat(jl_Class_getSuperclass(jl_Object_getClass(new Inner())) === Parent);`;
  const rows = [
    row('Parent', { name: '"Parent", 1' }),
    row('Inner', { name: '"Parent$Inner", 0', parent: 'Parent' }),
    row('Nameless', { name: '"Parent$1", 0' }),
    row('Loose', { name: '"Loose", -1' }),
  ];

  assert.deepEqual(await run(compacted(sample({ code: plain('Parent', 'Inner', 'Nameless', 'Loose'), rows, main }))), [
    ['dev.app.Parent', 'Parent'],
    ['dev.Parent$Inner', 'Inner'],
    ['dev.Parent$1', ''],
    ['Loose', 'Loose'],
    true,
  ]);
});

test('a parent with nothing to pass on is skipped, unless the code asks about it', async () => {
  const code = await assertGives(
    {
      code: plain('Asked', 'Empty', 'Child'),
      rows: [row('Asked'), row('Empty', { parent: 'Asked' }), row('Child', { parent: 'Empty' })],
      main: 'return [new Child(), null].flatMap((it) => [it instanceof Asked, it instanceof jl_Object]);',
    },
    [true, true, false, false],
  );

  assert.match(code, /Child = class extends Asked/);
  assert.doesNotMatch(code, /Empty|jl_Object/);
});

test('a bundler drops a class that nothing names, with its methods and their constants', async () => {
  const contents = await assertGives(
    {
      code: `${plain('Kept', 'Dropped')}
        let kept = ($this) => { return $rt_s(0); }, dropped = ($this) => { return $rt_s(1); };`,
      rows: [
        row('Kept', { methods: '"$text", $rt_wrapFunction0(kept)' }),
        row('Dropped', { name: '"Dropped", 1', methods: '"$text", $rt_wrapFunction0(dropped)' }),
      ],
      strings: ['stays', 'goes'],
      main: 'return $rt_ustr(new Kept().$text());',
    },
    'stays',
  );

  const [{ text }] = buildSync({ stdin: { contents }, bundle: true, format: 'esm', write: false }).outputFiles;

  assert.match(text, /"stays"/);
  assert.doesNotMatch(text, /Dropped|"goes"/);
});
