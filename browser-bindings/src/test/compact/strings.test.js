import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertGives } from './sample.js';

test('a constant keeps every character', async () => {
  const strings = ['', `"'\`\\`, '\0\n\u2028\ufeff', '\ud83d', '\ud83d\ude00', '</script>', 'use strict'];
  const main = `return [${strings.map((_, at) => `$rt_ustr($rt_s(${at}))`)}];`;

  await assertGives({ strings, main }, strings);
});

test('a constant is a Java string, and one that nothing uses is gone with the pool', async () => {
  const main = 'return [$rt_s(1), null, new jl_Object()].map((it) => it instanceof jl_String);';

  const code = await assertGives({ strings: ['unused', 'used'], main }, [true, false, false]);

  assert.doesNotMatch(code, /"unused"|\$rt_stringPool/);
});

test('a string is never wrapped, and null stays null', async () => {
  const main = 'let text = "a"; return [$rt_ustr($rt_str(text)), $rt_str(text).$nativeString, $rt_str(null)];';

  assert.doesNotMatch(await assertGives({ main }, ['a', 'a', null]), /\$rt_u?str|\$nativeString/);
});

test('a string is made by its constructor, called at once, called later or written out', async () => {
  const main = `let a, b, c, text;
    a = jl_String__init_("a");
    b = new jl_String(); text = "b"; jl_String__init_0(b, text);
    c = new jl_String(); c.$nativeString = "c";
    return [$rt_ustr(a), $rt_ustr(b), $rt_ustr(c)];`;

  await assertGives({ main }, ['a', 'b', 'c']);
});

test('a static field that is set after the pool gets its constant', async () => {
  const parts = { code: 'let A_NAME = null;', strings: ['name'], after: 'A_NAME = $rt_s(0);' };

  await assertGives({ ...parts, main: 'return $rt_ustr(A_NAME);' }, 'name');
});
