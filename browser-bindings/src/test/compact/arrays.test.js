import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives } from './sample.js';

test('an array starts with nulls or zeros, and has no wrapper', async () => {
  const main = `return [$rt_createArray(jl_Object, 2), $rt_createArray(jl_Object, 0), $rt_createByteArray(1),
    $rt_wrapArray(jl_Object, [7])].map((array) => array.data);`;

  const code = await assertGives({ main }, [[null, null], [], Int8Array.of(0), [7]]);

  assert.doesNotMatch(code, /\.data|ArrayCls/);
});

test('a clone has the same items, and is another array', async () => {
  const main = `let bytes = $rt_createByteArray(2), copy;
    bytes.data[0] = 1; copy = bytes.$clone0(); copy.data[1] = 2;
    return [bytes.data, copy.data];`;

  await assertGives({ main }, [Int8Array.of(1, 0), Int8Array.of(1, 2)]);
});

test('bytes are told from other arrays', async () => {
  const main = `return [$rt_createByteArray(0), $rt_createIntArray(0), $rt_createArray(jl_Object, 0), null].map((it) =>
    [$rt_isInstance(it, $rt_arraycls($rt_bytecls)), $rt_isInstance(it, $rt_arraycls(jl_Object))].join());`;

  await assertGives({ main }, ['true,false', 'false,false', 'false,true', 'false,false']);
});
