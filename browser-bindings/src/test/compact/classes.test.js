import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { assertGives, ENUM, INTERFACE, row } from './sample.js';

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

  assert.match(code, /class Child extends Parent/);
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

  assert.match(code, /superinterfaces: \[Named\]/);
});

test("a class has its own name and parent, and never its superclass's, whichever is asked first", async () => {
  await assertGives(
    {
      code: plain('Parent', 'Nameless', 'Inner', 'Loose'),
      rows: [
        row('Parent', { name: '"Parent", 1' }),
        row('Nameless', { parent: 'Parent' }),
        row('Inner', { name: '"Parent$Inner", 0', parent: 'Nameless', nesting: '[Parent, Parent, "Inner"]' }),
        row('Loose', { name: '"Loose", -1' }),
      ],
      main: `return [
        ...[Parent, Inner, Nameless, Loose].map((type) => [type[$rt_meta].name, type[$rt_meta].simpleName]),
        [Inner[$rt_meta].parent === Nameless, jl_Object[$rt_meta].parent, Inner[$rt_meta] === Inner[$rt_meta]],
      ];`,
    },
    [
      ['dev.app.Parent', null],
      ['dev.Parent$Inner', 'Inner'],
      [null, null],
      ['Loose', null],
      [true, null, true],
    ],
  );
});

test("an enum's constants can be looked up before anything else has initialized it", async () => {
  await assertGives(
    {
      code: `${plain('Colour')} let RED = null, initialize = () => { RED = "red"; };`,
      rows: [row('Colour', { modifiers: ENUM, clinit: '() => initialize()' })],
      after: '$rt_enumConstantsMetadata([Colour, () => [RED]]);',
      main: 'Colour[$rt_meta].clinit(); return [Colour[$rt_meta].modifiers, $rt_enumConstants(Colour)];',
    },
    [ENUM, ['red']],
  );
});

test('an array is an object with a class of its own, which follows the class of its items', async () => {
  await assertGives(
    {
      code: plain('Parent', 'Child'),
      rows: [row('Parent', { name: '"Parent", 1' }), row('Child', { parent: 'Parent' })],
      main: `let parents = $rt_createArray(Parent, 2), children = $rt_createArray(Child, 0);
        return [parents.data, parents instanceof jl_Object, parents.constructor[$rt_meta].name,
          $rt_isInstance(children, $rt_arraycls(Parent)), $rt_isInstance(parents, $rt_arraycls(Child))];`,
    },
    [[null, null], true, '[Ldev.app.Parent;', true, false],
  );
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
