// Rewrites a module from TeaVM so that it compresses better, and so that bundlers can drop the parts that go unused.
import { readFileSync } from 'node:fs';
import { addMapping, GenMapping, toEncodedMap } from '@jridgewell/gen-mapping';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { generate } from 'astring';
import { declareClasses } from './classes.js';
import { numberFields } from './fields.js';
import { inlineLambdas, shareLambdaClass } from './lambdas.js';
import { readProgram } from './program.js';
import { inlineStrings } from './strings.js';
import { expect, identifier, isCall, rewrite, statements } from './syntax.js';

const RUNTIME = readFileSync(new URL('runtime.js', import.meta.url), 'utf8');

/** Takes the module and its source map as text, and gives the new module with a map to the same Java. */
export function compact(code, sourceMap) {
  const program = readProgram(code);
  const { definitions, rest } = program;
  const [reflected, ...replacements] = statements(RUNTIME);
  for (const { id, init } of replacements.flatMap((each) => each.declarations)) definitions.set(id.name, init);
  dropObjectConstructorCall(definitions.get('$rt_arraycls'));

  const roots = [...definitions.values(), ...rest];
  for (const root of roots) inlineStrings(root, program.strings);
  numberFields(program, roots);
  shareLambdaClass(program);
  inlineLambdas(program);
  const classes = declareClasses(program);
  return print([...[...definitions].map(declareVariable), reflected, ...classes, ...rest], sourceMap);
}

/** An array's constructor calls `Object`'s as a function, which a class refuses. It has nothing left to do. */
function dropObjectConstructorCall(arrayClassMaker) {
  let dropped = 0;
  rewrite(arrayClassMaker, (node) => {
    if (!isCall(node.expression?.callee?.object, '$rt_objcls')) return undefined;
    dropped++;
    return { type: 'EmptyStatement' };
  });
  expect(dropped === 1, "an array's constructor to call Object's");
}

function declareVariable([name, init]) {
  return {
    type: 'VariableDeclaration',
    kind: 'let',
    declarations: [{ type: 'VariableDeclarator', id: identifier(name), init }],
  };
}

function print(body, sourceMap) {
  const { sourceRoot, ...rootless } = JSON.parse(sourceMap);
  const toJava = new TraceMap(rootless);
  const map = new GenMapping({ sourceRoot });
  const follow = ({ generated, original }) => {
    const { source, line, column } = originalPositionFor(toJava, original);
    addMapping(map, source ? { generated, source, original: { line, column } } : { generated });
  };
  const code = generate({ type: 'Program', body }, { sourceMap: { addMapping: follow } });
  return { code, map: toEncodedMap(map) };
}
