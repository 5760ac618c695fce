import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives } from './sample.js';

test('a constant keeps every character', async () => {
  const strings = ['', `"'\`\\`, '\0\n\u2028\ufeff', '\ud83d', '\ud83d\ude00', '</script>', 'use strict'];
  const main = `return [${strings.map((_, at) => `$rt_s(${at})`)}].map($rt_ustr);`;

  await assertGives({ strings, main }, strings);
});

test('a constant is a Java string, and one that nothing uses is gone with the pool', async () => {
  const main = 'return [$rt_s(1) instanceof jl_String, $rt_s(1).$hashCode0];';

  const code = await assertGives({ strings: ['unused', 'used'], main }, [true, 0]);

  assert.match(code, /\$rt_str\("used"\)/);
  assert.doesNotMatch(code, /"unused"|\$rt_stringPool\(/);
});

test('a constant that is only unwrapped is never wrapped', async () => {
  const main = 'return [$rt_ustr($rt_s(0)), $rt_s(0).$nativeString.length];';

  const code = await assertGives({ strings: ['bare'], main }, ['bare', 4]);

  assert.match(code, /\["bare", \(?"bare"\)?\.length\]/);
});

test('a string that is not a constant is still wrapped and unwrapped, and null stays null', async () => {
  const main = 'let text = "a"; return [$rt_ustr($rt_str(text)), $rt_str(text).$nativeString, $rt_str(null)];';

  await assertGives({ main }, ['a', 'a', null]);
});

test('a static field that is set after the pool gets its constant', async () => {
  const parts = { code: 'let A_NAME = null;', strings: ['name'], after: 'A_NAME = $rt_s(0);' };

  await assertGives({ ...parts, main: 'return $rt_ustr(A_NAME);' }, 'name');
});
