import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives, INTERFACE, row } from './sample.js';

/** The class of a lambda. Its method gives its id, what it captured in `$<id>0` and so on, and then its arguments. */
function lambda(id, { captures = 0, method = '$apply', parameters = [], ...facts } = {}) {
  const type = `${id}$lambda$_0_0`;
  const fields = Array.from({ length: captures }, (_, at) => `$${id}${at}`);
  const given = [`"${id}"`, ...fields.map((field) => `$this.${field}`), ...parameters];
  return {
    code: `function ${type}() { jl_Object.call(this); ${fields.map((field) => `this.${field} = null;`).join('')} }
      let ${type}_body = (${['$this', ...parameters]}) => { return [${given}].join(); };`,
    row: row(type, { methods: method && `"${method}", $rt_wrapFunction${parameters.length}(${type}_body)`, ...facts }),
  };
}

/** `<a>` stands for the class of the lambda `a`. */
const named = (code) => code.replaceAll(/<(\w+)>/g, (_, id) => `${id}$lambda$_0_0`);
const using = (lambdas, main, after = '') => ({
  code: named(lambdas.map(({ code }) => code).join('\n')),
  rows: lambdas.map((each) => named(each.row)),
  main: named(main),
  after: named(after),
});
const keptIn = (code) => [...code.matchAll(/let (\w+)\$lambda\$_0_0 = class/g)].map(([, id]) => id);

test('each lambda keeps its own function, and the values that it captured', async () => {
  const lambdas = [lambda('a'), lambda('b', { captures: 1 }), lambda('c', { captures: 4 })];
  const main = `
    let all = [new <a>()], x;
    for (let i = 0; i < 2; i++) { x = new <b>(); x.$b0 = i; all.push(x); }
    switch (all.length) { case 3: x = new <c>(); x.$c0 = 1; x.$c1 = 2; x.$c2 = 3; x.$c3 = 4; all.push(x); }
    return all.map((each) => each.$apply());`;

  const code = await assertGives(using(lambdas, main), ['a', 'b,0', 'b,1', 'c,1,2,3,4']);

  assert.deepEqual(keptIn(code), []);
  assert.doesNotMatch(code, /_body/);
});

test('a lambda gets all the arguments of its method', async () => {
  const lambdas = [
    lambda('a', { parameters: ['p', 'q'] }),
    lambda('b', { parameters: ['p'] }),
    lambda('c', { method: '$run' }),
  ];
  const main = 'return [new <a>().$apply(1, 2), new <b>().$apply(3), new <c>().$run()];';

  assert.deepEqual(keptIn(await assertGives(using(lambdas, main), ['a,1,2', 'b,3', 'c'])), []);
});

test('a lambda whose function is called directly is a function too', async () => {
  const lambdas = [lambda('a', { captures: 1, method: '' }), lambda('b', { captures: 1 })];
  const main = `let x, y;
    x = new <a>(); x.$a0 = 1;
    y = new <b>(); y.$b0 = 2;
    return [<a>_body(x), <b>_body(y), y.$apply()];`;

  assert.deepEqual(keptIn(await assertGives(using(lambdas, main), ['a,1', 'b,2', 'b,2'])), []);
});

test("a lambda made inside another's function sees only its own captures", async () => {
  const inner = lambda('inner', { captures: 1 });
  const outer = lambda('outer', { captures: 1 });
  outer.code = outer.code.replace(
    /return .*;(?= })/,
    'let x; x = new <inner>(); x.$inner0 = $this.$outer0 + 1; return x;',
  );
  const main = 'let x; x = new <outer>(); x.$outer0 = 1; return x.$apply().$apply();';

  assert.deepEqual(keptIn(await assertGives(using([outer, inner], main), 'inner,2')), []);
});

test('a lambda is a Java object, and a new one each time', async () => {
  const main = 'let make = () => new <a>(); return [make() instanceof jl_Object, make() === make()];';

  assert.deepEqual(keptIn(await assertGives(using([lambda('a')], main), [true, false])), []);
});

const KEPT = {
  'is looked into': [1, 'x.$a0 = 1; x.$a0 += 1;', 'a,2'],
  'sets its fields out of order': [2, 'x.$a1 = 2; x.$a0 = 1;', 'a,1,2'],
  'leaves a field unset': [2, 'x.$a0 = 1;', 'a,1,'],
  'has other work among its captures': [2, 'x.$a0 = n; n = 2; x.$a1 = n;', 'a,1,2'],
  'captures something of its own': [2, 'x.$a0 = 1; x.$a1 = x.$a0;', 'a,1,1'],
  "is followed by another object's fields": [1, 'other.$a0 = 1;', 'a,'],
  'is made in two places': [1, 'x.$a0 = 1; x = new <a>(); x.$a0 = 2;', 'a,2'],
};
for (const [what, [captures, next, expected]] of Object.entries(KEPT)) {
  test(`a lambda that ${what} keeps its class`, async () => {
    const main = `let x, n = 1, other = {}; x = new <a>(); ${next} return x.$apply();`;

    assert.deepEqual(keptIn(await assertGives(using([lambda('a', { captures })], main), expected)), ['a']);
  });
}

test('a lambda with a default method beside its own keeps its class', async () => {
  const both = lambda('a', { methods: '"$apply", $rt_wrapFunction0(<a>_body), "$twice", $rt_wrapFunction0(twice)' });
  both.code += 'let twice = ($this) => { return $this.$apply() + $this.$apply(); };';

  assert.deepEqual(keptIn(await assertGives(using([both], 'return new <a>().$twice();'), 'aa')), ['a']);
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
  const main = 'return [new <a>(), new <b>(), new <c>()].map((it) => $rt_isInstance(it, Asked));';

  const code = await assertGives(using([...interfaces, ...lambdas], main), [true, true, false]);

  assert.deepEqual(keptIn(code), ['a', 'b']);
});

test('a captured value arrives in the variable that it is copied to, unless that has another use first', async () => {
  const copying = lambda('a', { captures: 3 });
  copying.code = copying.code.replace(
    /return .*;(?= })/,
    'let u, v, w; u = $this.$a0; v = 5; w = v; v = $this.$a1; u = $this.$a2 + u; return [u++, v, w];',
  );
  const main = 'let x; x = new <a>(); x.$a0 = 1; x.$a1 = 2; x.$a2 = 3; return [x.$apply(), x.$apply()].join(" ");';

  assert.match(await assertGives(using([copying], main), '4,2,5 4,2,5'), /\(u, \$a1, \$a2\) =>/);
});

test('a lambda and a class can answer to one name', async () => {
  const own = {
    code: 'let Own = $rt_classWithoutFields(), Own_apply = ($this) => { return "own"; };',
    row: row('Own', { methods: '"$apply", $rt_wrapFunction0(Own_apply)' }),
  };
  const main = 'return [new <a>(), new Own()].map((it) => it.$apply());';

  assert.deepEqual(keptIn(await assertGives(using([lambda('a'), own], main), ['a', 'own'])), []);
});

test('JavaScript calls a lambda by the name of its method, or as the same function each time', async () => {
  const lambdas = [
    lambda('a', { captures: 1, method: '', parameters: ['p'] }),
    lambda('kept', { captures: 1, method: '' }),
  ];
  const after = `(() => { let c;
    c = <a>.prototype; c.handle = $rt_callWithReceiver(<a>_body);
    c = <kept>.prototype; c.handle = $rt_callWithReceiver(<kept>_body); })();`;
  const main = `let x, y;
    x = new <a>(); x.$a0 = 1;
    y = new <kept>();
    return [x.handle(2), otji_JS_function(null, "handle"),
      ...[x, y].flatMap((it) => [otji_JS_function(it, "handle")(3), otji_JS_function(it, "handle") === otji_JS_function(it, "handle")])];`;
  lambdas[0].code += `let otji_JS_function = (it, name) => it && (it.bound ??= (...values) => it[name](...values));`;

  const code = await assertGives(using(lambdas, main, after), ['a,1,2', null, 'a,1,3', true, 'kept,', true]);

  assert.deepEqual(keptIn(code), ['kept']);
});
