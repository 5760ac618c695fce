// Rewrites a program from TeaVM so that it is smaller and faster, and so that bundlers can drop the parts that go unused.
import { addMapping, GenMapping, toEncodedMap } from '@jridgewell/gen-mapping';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { generate } from 'astring';
import { unwrapArrays } from './arrays.js';
import { dispatchCalls } from './calls.js';
import { declareClasses } from './classes.js';
import { joinConstructors } from './constructors.js';
import { numberFields } from './fields.js';
import { unwrapLambdas } from './lambdas.js';
import { splitModules } from './modules.js';
import { unwrapObjects } from './objects.js';
import { dropUnreachable, readProgram } from './program.js';
import { simplifyStatics } from './statics.js';
import { unwrapStrings } from './strings.js';
import { inlineTemporaries } from './temporaries.js';

/** Takes the program and its source map as text, and gives its modules by name, each with a map to the same Java. */
export function compact(code, sourceMap, only) {
  const program = readProgram(code);
  // TeaVM also exports the entries whose methods a program only calls.
  if (only) program.entries = new Map([[only, program.entries.get(only)]]);
  unwrapObjects(program);
  joinConstructors(program);
  unwrapStrings(program);
  unwrapArrays(program);
  simplifyStatics(program);
  dropUnreachable(program);
  dispatchCalls(program, unwrapLambdas(program));
  numberFields(program);
  declareClasses(program);
  inlineTemporaries(program);
  const { sourceRoot, ...rootless } = JSON.parse(sourceMap);
  const toJava = new TraceMap(rootless);
  return new Map([...splitModules(program)].map(([name, body]) => [name, print(body, toJava, sourceRoot)]));
}

function print(body, toJava, sourceRoot) {
  const map = new GenMapping({ sourceRoot });
  const follow = ({ generated, original }) => {
    const { source, line, column } = originalPositionFor(toJava, original);
    addMapping(map, source ? { generated, source, original: { line, column } } : { generated });
  };
  const code = generate({ type: 'Program', body }, { sourceMap: { addMapping: follow } });
  return { code, map: toEncodedMap(map) };
}
