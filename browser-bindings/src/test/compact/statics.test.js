import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives, row } from './sample.js';

/** A class with these static fields, and this initializer. */
const type = (id, fields, body) => `
  let ${id} = $rt_classWithoutFields(), ${fields.map((field) => `${id}_${field} = null`)},
    ${id}_$callClinit = () => { ${id}_$callClinit = $rt_eraseClinit(${id}); ${id}__clinit_(); },
    ${id}__clinit_ = () => { ${body} };`;
const rows = [row('A'), row('B')];

test('constants need no check, also in an array, through a reused variable, and from a later class', async () => {
  const code = `
    ${type(
      'A',
      ['X', 'Y', 'ALL'],
      `let v, w; B_$callClinit(); v = B_N + 1; A_X = v; v = v + 1; A_Y = v;
      w = $rt_createArray(jl_Object, 2); A_ALL = w; w = w.data; w[0] = A_X; w[1] = v;`,
    )}
    ${type('B', ['N'], 'B_N = Math.max(1, 0);')}`;

  const after = await assertGives({ code, rows, main: 'A_$callClinit(); return [A_X, A_Y, A_ALL.data];' }, [
    2,
    3,
    [2, 3],
  ]);

  assert.doesNotMatch(after, /callClinit/);
});

const LAZY = {
  'has a branch': ['if (calls) B_N = 1;', 1],
  'sets a field': ['let v; v = { n: 0 }; v.n = calls; B_N = v.n;', 1],
  'fills an array out of order': [
    'let v; v = $rt_createArray(jl_Object, 2).data; v[1] = calls; v[0] = 0; B_N = v[1];',
    1,
  ],
  'sets one field twice': ['B_N = 5; B_N = B_N - 5 + calls;', 1],
  "sets another class's field": ['B_N = calls; calls = 7;', 1],
};
for (const [what, [body, expected]] of Object.entries(LAZY)) {
  test(`an initializer that ${what} runs once, on first use, and so does one that needs it`, async () => {
    const code = `let calls = 0; ${type('A', ['N'], 'B_$callClinit(); A_N = B_N;')} ${type('B', ['N'], body)}`;
    const main = 'calls++; A_$callClinit(); calls++; A_$callClinit(); B_$callClinit(); return [A_N, B_N];';

    await assertGives({ code, rows, main }, [expected, expected]);
  });
}
