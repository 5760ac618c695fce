import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { addMapping, GenMapping, toEncodedMap } from '@jridgewell/gen-mapping';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { minifySync } from '@swc/core';
import { statements } from '../../build/compact/syntax.js';
import { numberLabels } from '../../build/labels.js';

test('no two functions share a label, and what follows one still maps to its source', () => {
  const before = 'let f=()=>{a:{(()=>{a:for(;;)break a})();break a}marker};';
  const map = new GenMapping();
  for (const [line, column] of [
    [1, 0],
    [7, before.indexOf('marker')],
  ]) {
    addMapping(map, { generated: { line: 1, column }, source: 'A.java', original: { line, column: 0 } });
  }

  const after = numberLabels(before, toEncodedMap(map));

  assert.equal(after.code, 'let f=()=>{a$0:{(()=>{a$1:for(;;)break a$1})();break a$0}marker};');
  const lineAt = (column) => originalPositionFor(new TraceMap(after.map), { line: 1, column }).line;
  assert.deepEqual([lineAt(after.code.indexOf('marker') - 1), lineAt(after.code.indexOf('marker'))], [1, 7]);
});

test('each file of the package is still valid after swc has inlined all that it can, as in Next.js', () => {
  const dist = new URL('../../../../dist/', import.meta.url);
  const files = readdirSync(dist).filter((name) => name.endsWith('.js'));

  assert.ok(files.includes('sqlite-worker.js'));
  for (const file of files) {
    const { code } = minifySync(readFileSync(new URL(file, dist), 'utf8'), { module: true, compress: { passes: 2 } });
    assert.doesNotThrow(() => statements(code), file);
  }
});
