import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives, row } from './sample.js';

const code = `function A() { jl_Object.call(this); this.$value = null; }
  let A__init_0 = ($this, $value) => { if ($value === 0) return; $this.$value = $value; },
    A__init_ = (var_0) => { let var_1 = new A(); A__init_0(var_1, var_0); return var_1; };`;
const parts = (main) => ({ code, rows: [row('A')], main });

test('each object is new, also where its constructor returns early', async () => {
  const main = 'let a; a = new A(); A__init_0(a, 2); return [A__init_(0), A__init_(1), a].map((it) => it.$value);';

  const after = await assertGives(parts(main), [null, 1, 2]);

  assert.match(after, /a = A__init_0\(new A\(\), 2\)/);
  assert.doesNotMatch(after, /A__init_\(/);
});

test('a constructor may be given its own object, or be called on another', async () => {
  const main = `let a, b = A__init_(1), c;
    a = new A(); A__init_0(a, a);
    c = new A(); A__init_0(b, 2);
    return [a.$value === a, b.$value, c.$value];`;

  await assertGives(parts(main), [true, 2, null]);
});
