import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives, row } from './sample.js';

const family = {
  code: `
    function Child() { let a = this; Middle.call(a); a.$third = 3; }
    function Parent() { let a = this; jl_Object.call(a); a.$first = 1; a.$second = null; }
    let Middle = $rt_classWithoutFields(Parent);
    function Other() { jl_Object.call(this); this.$only = 9; }`,
  rows: [row('Child', { parent: 'Middle' }), row('Middle', { parent: 'Parent' }), row('Parent'), row('Other')],
};

test("a subclass's fields come after all that it inherits, and other classes use the same names", async () => {
  const main = `
    let child = new Child();
    child.$second = 2;
    child.$third += 10;
    return [child.$first, child.$second, child.$third, new Child().$second, new Other().$only];`;

  const code = await assertGives({ ...family, main }, [1, 2, 13, null, 9]);

  assert.match(code, /\[child\.\$\$0, child\.\$\$1, child\.\$\$2, new Child\(\)\.\$\$1, new Other\(\)\.\$\$0\]/);
});

test("a variable, a key or a string with a field's name is left alone", async () => {
  const main = 'let $first = "$only", plain = { $only: 5 }; return [$first, plain[$first], plain["$only"]];';

  await assertGives({ ...family, main }, ['$only', 5, 5]);
});

test('a field is renamed in the statements after the tables too', async () => {
  await assertGives({ ...family, after: 'let early = new Other().$only;', main: 'return early;' }, 9);
});

test('an object gets an identity when it is first asked for one, and keeps it', async () => {
  const main = `
    let identify = (it) => { if (!it.$id$) it.$id$ = $rt_nextId(); return it.$id$; };
    let one = new Other();
    return [identify(one) === identify(one), identify(one) === identify(new Other()), one.$only];`;

  const code = await assertGives({ ...family, main }, [true, false, 9]);

  assert.doesNotMatch(code, /\$id\$ = 0/);
});
