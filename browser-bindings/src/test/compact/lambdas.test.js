import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives, INTERFACE, row } from './sample.js';

/** The class `A$lambda$<id>`. Its method gives what it captured in `$<id>0` and so on, and then its arguments. */
function lambda(id, { captures = 0, method = '$apply', parameters = [], ...facts } = {}) {
  const type = `A$lambda$${id}`;
  const fields = Array.from({ length: captures }, (_, at) => `$${id}${at}`);
  const given = [`"${id}"`, ...fields.map((field) => `$this.${field}`), ...parameters];
  return {
    code: `function ${type}() { jl_Object.call(this); ${fields.map((field) => `this.${field} = null;`).join('')} }
      let ${id}_body = (${['$this', ...parameters]}) => { return [${given}].join(); };`,
    row: row(type, { methods: method && `"${method}", $rt_wrapFunction${parameters.length}(${id}_body)`, ...facts }),
  };
}

const using = (lambdas, main) => ({
  code: lambdas.map(({ code }) => code).join('\n'),
  rows: lambdas.map((each) => each.row),
  main,
});
const keptIn = (code) => [...code.matchAll(/class A\$lambda\$(\w+)/g)].map(([, id]) => id);

test('lambdas of up to four captures share a class, and each keeps its own function and values', async () => {
  const lambdas = [lambda('a'), lambda('b', { captures: 1 }), lambda('c', { captures: 4 })];
  const main = `
    let all = [new A$lambda$a()], x;
    for (let i = 0; i < 2; i++) { x = new A$lambda$b(); x.$b0 = i; all.push(x); }
    switch (all.length) { case 3: x = new A$lambda$c(); x.$c0 = 1; x.$c1 = 2; x.$c2 = 3; x.$c3 = 4; all.push(x); }
    return all.map((each) => each.$apply());`;

  const code = await assertGives(using(lambdas, main), ['a', 'b,0', 'b,1', 'c,1,2,3,4']);

  assert.deepEqual(keptIn(code), []);
  assert.doesNotMatch(code, /_body/);
});

test("the shared class passes on all the arguments of each method's name", async () => {
  const lambdas = [
    lambda('a', { parameters: ['p', 'q'] }),
    lambda('b', { parameters: ['p'] }),
    lambda('c', { method: '$run' }),
  ];
  const main = 'return [new A$lambda$a().$apply(1, 2), new A$lambda$b().$apply(3), new A$lambda$c().$run()];';

  assert.deepEqual(keptIn(await assertGives(using(lambdas, main), ['a,1,2', 'b,3', 'c'])), []);
});

test('a lambda whose function is called directly is shared too, and the function stays', async () => {
  const lambdas = [lambda('a', { captures: 1, method: '' }), lambda('b', { captures: 1 })];
  const main = `let x, y;
    x = new A$lambda$a(); x.$a0 = 1;
    y = new A$lambda$b(); y.$b0 = 2;
    return [a_body(x), b_body(y), y.$apply()];`;

  assert.deepEqual(keptIn(await assertGives(using(lambdas, main), ['a,1', 'b,2', 'b,2'])), []);
});

test("a lambda made inside another's function sees only its own captures", async () => {
  const inner = lambda('inner', { captures: 1 });
  const outer = lambda('outer', { captures: 1 });
  outer.code = outer.code.replace(
    /return .*;(?= })/,
    'let x; x = new A$lambda$inner(); x.$inner0 = $this.$outer0 + 1; return x;',
  );
  const main = 'let x; x = new A$lambda$outer(); x.$outer0 = 1; return x.$apply().$apply();';

  assert.deepEqual(keptIn(await assertGives(using([outer, inner], main), 'inner,2')), []);
});

test('a shared lambda is a Java object, and a new one each time', async () => {
  const main = 'let make = () => new A$lambda$a(); return [make() instanceof jl_Object, make() === make()];';

  assert.deepEqual(keptIn(await assertGives(using([lambda('a')], main), [true, false])), []);
});

const UNSHARED = {
  'captures five values': [5, 'x.$a0 = 1; x.$a1 = 2; x.$a2 = 3; x.$a3 = 4; x.$a4 = 5;', 'a,1,2,3,4,5'],
  'sets its fields out of order': [2, 'x.$a1 = 2; x.$a0 = 1;', 'a,1,2'],
  'leaves a field unset': [2, 'x.$a0 = 1;', 'a,1,'],
  'has other work among its captures': [2, 'x.$a0 = n; n = 2; x.$a1 = n;', 'a,1,2'],
  'captures something of its own': [2, 'x.$a0 = 1; x.$a1 = x.$a0;', 'a,1,1'],
  "is followed by another object's fields": [1, 'other.$a0 = 1;', 'a,'],
  'is made in two places': [1, 'x.$a0 = 1; x = new A$lambda$a(); x.$a0 = 2;', 'a,2'],
};
for (const [what, [captures, next, expected]] of Object.entries(UNSHARED)) {
  test(`a lambda that ${what} keeps its class`, async () => {
    const main = `let x, n = 1, other = {}; x = new A$lambda$a(); ${next} return x.$apply();`;

    assert.deepEqual(keptIn(await assertGives(using([lambda('a', { captures })], main), expected)), ['a']);
  });
}

test('a lambda with a default method beside its own keeps its class', async () => {
  const both = lambda('a', { methods: '"$apply", $rt_wrapFunction0(a_body), "$twice", $rt_wrapFunction0(twice)' });
  both.code += 'let twice = ($this) => { return $this.$apply() + $this.$apply(); };';

  assert.deepEqual(keptIn(await assertGives(using([both], 'return new A$lambda$a().$twice();'), 'aa')), ['a']);
});

test('a lambda keeps its class if the code asks about its interface, or one above that', async () => {
  const interfaces = Object.entries({ Asked: '', Below: 'Asked', Unasked: '' }).map(([id, above]) => ({
    code: `let ${id} = $rt_classWithoutFields(0);`,
    row: row(id, { interfaces: above, modifiers: INTERFACE }),
  }));
  const lambdas = [
    lambda('a', { interfaces: 'Asked' }),
    lambda('b', { interfaces: 'Below' }),
    lambda('c', { interfaces: 'Unasked' }),
  ];
  const main = 'return [new A$lambda$a(), new A$lambda$b(), new A$lambda$c()].map((it) => $rt_isInstance(it, Asked));';

  const code = await assertGives(using([...interfaces, ...lambdas], main), [true, true, false]);

  assert.deepEqual(keptIn(code), ['a', 'b']);
});
