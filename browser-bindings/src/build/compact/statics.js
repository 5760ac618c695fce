// TeaVM checks that a class is initialized before each use of its statics. Most are constants, which need no check.
import { rewriteAll } from './program.js';
import { assignmentIn, expression, identifier, isCall, isVariable, rewrite } from './syntax.js';

const INITIALIZE = /^(.*)_\$callClinit$/;
const initializedBy = (statement) => statement.expression?.callee?.name?.match(INITIALIZE)?.[1];

/** Gives each static field its value where it is declared, if its class's initializer only makes values. */
export function simplifyStatics(program) {
  const { definitions } = program;
  const isConstant = new Map();

  function fold(type) {
    if (!isConstant.has(type)) {
      isConstant.set(type, true);
      const body = definitions.get(`${type}__clinit_`).body.body;
      const values = body.map(initializedBy).filter(Boolean).every(fold) && valuesOf(type, body, definitions);
      isConstant.set(type, Boolean(values));
      for (const [name, value] of values || []) definitions.set(name, value);
    }
    return isConstant.get(type);
  }

  for (const name of [...definitions.keys()]) if (INITIALIZE.test(name)) fold(name.match(INITIALIZE)[1]);
  rewriteAll(program, (node) => {
    if (isConstant.get(initializedBy(node))) return { type: 'EmptyStatement' };
    return isCall(node, '$rt_eraseClinit') ? expression('() => {}') : undefined;
  });
}

/** What these statements assign, by name, with a new name for each value of a local variable. Else undefined. */
function valuesOf(type, body, definitions) {
  const values = new Map();
  const locals = new Map();
  const resolve = (tree) =>
    rewrite(structuredClone(tree), (node, parent, key) =>
      isVariable(node, parent, key) && locals.has(node.name) ? identifier(locals.get(node.name)) : undefined,
    );
  for (const statement of body) {
    if (statement.kind || statement.type === 'ReturnStatement' || initializedBy(statement)) continue;
    const { left, right } = assignmentIn(statement) ?? {};
    const array = left?.computed && values.get(locals.get(left.object.name));
    if (array?.elements && array.elements.length === left.property.value) {
      array.elements.push(resolve(right));
    } else if (definitions.has(left?.name)) {
      if (!left.name.startsWith(`${type}_`) || values.has(left.name)) return undefined;
      values.set(left.name, resolve(right));
    } else if (left?.name) {
      const value = resolve(right);
      const name = value.name ?? `${type}$${values.size}`;
      if (!value.name) values.set(name, arrayOr(value, body));
      locals.set(left.name, name);
    } else {
      return undefined;
    }
  }
  return values;
}

/** An array that is then filled item by item starts as an empty literal. */
function arrayOr(value, body) {
  const length = isCall(value, '$rt_createArray') && value.arguments[0].value;
  const filled = body.filter((each) => assignmentIn(each)?.left.computed).length;
  return length === filled ? expression('[]') : value;
}
