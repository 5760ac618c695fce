// TeaVM makes a class of each lambda. Here they share one, which holds the function and what it captured.
import { countUses } from './program.js';
import { assignmentIn, countNames, identifier, isCall, rewrite, statements, statementsIn } from './syntax.js';

const CAPTURES = ['$$0', '$$1', '$$2', '$$3'];

/** Turns `x = new Type; x.$$0 = a;` into `x = $rt_lambda(method, a)`. A lambda in any other form keeps its class. */
export function shareLambdaClass(program) {
  const { classes, definitions } = program;
  const uses = countUses(program);
  const isTested = (id) => uses.has(id) || classes.get(id)?.interfaces.some(isTested);
  const isPlain = (type) =>
    type?.id.includes('$lambda$') &&
    uses.get(type.id) === 1 &&
    type.methods.size <= 1 &&
    type.fields.size <= CAPTURES.length &&
    !type.interfaces.some(isTested);
  const arities = new Map();

  function share(type, captured) {
    const [[name, target] = []] = type.methods;
    if (name) arities.set(name, Math.max(arities.get(name) ?? 0, definitions.get(target).params.length - 1));
    const call = identifier(target ?? 'undefined');
    classes.delete(type.id);
    return { type: 'CallExpression', callee: identifier('$rt_lambda'), arguments: [call, ...captured] };
  }

  for (const root of [...definitions.values()]) {
    rewrite(root, (node) => {
      const created = node.type === 'NewExpression' && classes.get(node.callee.name);
      if (created && isPlain(created) && created.fields.size === 0) return share(created, []);
      const list = statementsIn(node) ?? [];
      for (let at = 0; at < list.length; at++) {
        const creation = assignmentIn(list[at]);
        const type = creation?.right.type === 'NewExpression' ? classes.get(creation.right.callee.name) : undefined;
        const captured = isPlain(type) && capturedBy(creation.left.name, type, list.slice(at + 1));
        if (captured) {
          creation.right = share(type, captured);
          list.splice(at + 1, captured.length);
        }
      }
    });
  }
  program.rest.unshift(...sharedClass(arities));
}

/** Puts each lambda's function where it is made, which saves its name. It uses none of the variables there. */
export function inlineLambdas(program) {
  const { definitions } = program;
  const uses = countUses(program);
  for (const root of [...definitions.values()]) {
    rewrite(root, (node) => {
      const target = isCall(node, '$rt_lambda') && node.arguments[0].name;
      if (definitions.has(target) && uses.get(target) === 1) {
        node.arguments[0] = definitions.get(target);
        definitions.delete(target);
      }
    });
  }
}

/** The values that the next statements give to all the fields of `variable`, in order. */
function capturedBy(variable, type, next) {
  const values = [...type.fields.keys()].map((field, index) => {
    const { left, right } = assignmentIn(next[index]) ?? {};
    const sets = variable && left?.object?.name === variable && left.property.name === field;
    return sets && !countNames([right]).has(variable) && right;
  });
  return values.every(Boolean) && values;
}

/** An object is only ever called by its own method's name, so every name can lead to the same function. */
function sharedClass(arities) {
  const methods = [...arities].map(([name, arity]) => {
    const parameters = Array.from({ length: arity }, (_, index) => `p${index}`);
    return `${name}(${parameters}) { return this.$$call(this, ${parameters}); }`;
  });
  return statements(`
    class $rt_Lambda extends jl_Object {
      constructor(call, ${CAPTURES}) {
        super();
        this.$$call = call;
        ${CAPTURES.map((name) => `this.${name} = ${name};`).join('')}
      }
      ${methods.join('')}
    }
    function $rt_lambda(call, ${CAPTURES}) { return new $rt_Lambda(call, ${CAPTURES}); }`);
}
