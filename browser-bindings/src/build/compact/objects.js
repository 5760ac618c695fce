// Lets any JavaScript value stand for a Java object, and puts the runtime that expects so in place of TeaVM's.
import { readFileSync } from 'node:fs';
import { rewriteAll } from './program.js';
import { expression, isCall, statements } from './syntax.js';

const RUNTIME = readFileSync(new URL('runtime.js', import.meta.url), 'utf8');
const WRAPS = /^(\$rt_cls|otji_JSWrapper_(wrap|unwrap|maybeWrap|maybeUnwrap|javaToJs|jsToJava)\d*)$/;

export function unwrapObjects(program) {
  for (const { id, init } of statements(RUNTIME).flatMap((each) => each.declarations)) {
    program.definitions.set(id.name, init);
  }
  rewriteAll(program, (node) => {
    // javac checks the receiver of each method reference, and the bundle has no checks of null.
    if (isCall(node.expression, 'ju_Objects_requireNonNull'))
      return { ...node, expression: node.expression.arguments[0] };
    if (node.operator === 'instanceof' && (node.right.name === 'jl_Object' || isCall(node.right, '$rt_objcls'))) {
      return { ...node, operator: '!==', right: expression('null') };
    }
    return WRAPS.test(node.callee?.name) ? node.arguments[0] : undefined;
  });
}
