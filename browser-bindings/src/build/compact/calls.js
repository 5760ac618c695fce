// Strings, arrays and lambdas have none of Java's methods, so a call that may meet one has to look first.
import { rewriteAll } from './program.js';
import { call, expression, identifier } from './syntax.js';

/** `lambdaMethods` are the names by which Java calls its lambdas. */
export function dispatchCalls(program, lambdaMethods) {
  const { classes, definitions } = program;
  const ofObjects = classes.get('jl_Object').methods;
  const ofStrings = classes.get('jl_String').methods;
  const ofClasses = new Set([...classes.values()].flatMap(({ methods }) => [...methods.keys()]));
  const dispatchers = new Map();

  function dispatcher(name, arity) {
    const values = Array.from({ length: arity }, (_, index) => `p${index}`);
    const to = (methods) => methods.has(name) && `${methods.get(name)}(it, ${values})`;
    const own = `it.${name}(${values})`;
    const other = lambdaMethods.has(name) ? `it(${values})` : to(ofObjects);
    const notString = other ? `it.${name} ? ${own} : ${other}` : own;
    const body = to(ofStrings) ? `typeof it === "string" ? ${to(ofStrings)} : ${notString}` : notString;
    dispatchers.set(`$rt_call${name}`, expression(`(it, ${values}) => ${body}`));
    return identifier(`$rt_call${name}`);
  }

  rewriteAll(program, ({ type, callee, arguments: values, loc }) => {
    const name = type === 'CallExpression' && !callee.computed && callee.property?.name;
    if (lambdaMethods.has(name) && !ofClasses.has(name)) return { ...call(callee.object, ...values), loc };
    if (lambdaMethods.has(name) || ofObjects.has(name) || ofStrings.has(name)) {
      return { ...call(dispatcher(name, values.length), callee.object, ...values), loc };
    }
  });
  for (const [name, made] of dispatchers) definitions.set(name, made);
  ofStrings.clear();
  ofObjects.clear();
}
