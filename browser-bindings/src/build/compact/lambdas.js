// TeaVM makes a class of each lambda. Here a lambda is a function, bound to what it captured.
import { countUses, rewriteAll } from './program.js';
import {
  assignmentIn,
  call,
  countNames,
  declare,
  expression,
  groupBy,
  identifier,
  member,
  rewrite,
  statementsIn,
} from './syntax.js';

/**
 * Turns `x = new Type; x.a = b;` into `x = ((a, ...) => ...).bind(0, b)`. A lambda in any other form keeps its class.
 * Gives the names of the methods that now have to call a function.
 */
export function unwrapLambdas(program) {
  const { classes, definitions } = program;
  const lambdas = plainLambdas(program);
  const byTarget = new Map(lambdas.map((lambda) => [lambda.target, lambda]));
  for (const { type, target } of lambdas) takeCaptures(definitions.get(target), type);
  // TeaVM calls a lambda's method directly where it knows the class.
  rewriteAll(program, (node) => {
    const lambda = byTarget.get(node.callee?.name);
    if (lambda)
      node.callee = lambda.isForJavaScript ? member(node.arguments.shift(), lambda.name) : node.arguments.shift();
  });
  for (const { type, target, name, isForJavaScript, creation, list, captures } of lambdas) {
    if (captures.length) list.splice(list.indexOf(captures[0]), captures.length);
    const values = captures.map((each) => assignmentIn(each).right);
    const method = definitions.get(target);
    const bound = values.length ? call(member(method, 'bind'), expression('0'), ...values) : method;
    for (const key of ['callee', 'arguments']) delete creation[key];
    Object.assign(creation, isForJavaScript ? holding(name, bound) : bound);
    classes.delete(type.id);
    definitions.delete(target);
  }
  return new Set(lambdas.filter(({ name, isForJavaScript }) => name && !isForJavaScript).map(({ name }) => name));
}

/** The lambdas that have one method, are made in one place, and are never asked about or looked into. */
function plainLambdas(program) {
  const { classes, definitions } = program;
  const uses = countUses(program);
  const isTested = (id) => uses.has(id) || classes.get(id)?.interfaces.some(isTested);
  const functions = groupBy(definitions.keys(), (name) => name.match(/^.*\$lambda\$_\d+_\d+/)?.[0]);
  const namedIn = [];
  const places = new Map();
  rewriteAll(program, (node, _parent, _key, within) => {
    if (node.property) namedIn.push({ field: node.property.name, within });
    if (node.type === 'NewExpression') places.set(node.callee.name, { creation: node, captures: [] });
    for (const [at, statement] of statementsIn(node)?.entries() ?? []) {
      const { left, right } = assignmentIn(statement) ?? {};
      const type =
        right?.type === 'NewExpression' && functions.has(right.callee.name) && classes.get(right.callee.name);
      const list = statementsIn(node);
      if (type)
        places.set(type.id, { creation: right, list, captures: capturesOf(left.name, type, list.slice(at + 1)) });
    }
  });
  const fieldUses = groupBy(namedIn, ({ field }) => field);
  return [...classes.values()].flatMap((type) => {
    const [target, ...others] = functions.get(type.id) ?? [];
    const [[name, method] = [undefined, target], ...more] = type.methods;
    const isPrivate = (field) => fieldUses.get(field)?.filter(({ within }) => within !== target).length === 1;
    const isPlain =
      target &&
      method === target &&
      others.length + more.length === 0 &&
      uses.get(type.id) === 1 &&
      !type.interfaces.some(isTested) &&
      places.get(type.id)?.captures.length === type.fields.size &&
      [...type.fields.keys()].every(isPrivate);
    return isPlain ? [{ type, target, name, isForJavaScript: /^\w/.test(name ?? ''), ...places.get(type.id) }] : [];
  });
}

/** The next statements, if they set all the fields of `variable` in order. */
function capturesOf(variable, type, next) {
  const setsAll = [...type.fields.keys()].every((field, index) => {
    const { left, right } = assignmentIn(next[index]) ?? {};
    return (
      variable && left?.object?.name === variable && left.property.name === field && !countNames([right]).has(variable)
    );
  });
  return setsAll ? next.slice(0, type.fields.size) : [];
}

/** Gives the method a parameter for each field. Its receiver stays as a variable, since TeaVM may reuse that. */
function takeCaptures(method, { fields }) {
  const [receiver, ...parameters] = method.params;
  method.params = [...[...fields.keys()].map(identifier), ...parameters];
  rewrite(method.body, ({ property }) => (fields.has(property?.name) ? identifier(property.name) : undefined));
  dropCopies(method, fields);
  method.body.body.unshift(declare(receiver.name, null));
}

/** A captured value that is only copied to a fresh variable can arrive in that variable. */
function dropCopies({ params, body }, fields) {
  const locals = body.body[0]?.declarations ?? [];
  const uses = countNames([body]);
  for (const statement of body.body.slice(1)) {
    const { left, right } = assignmentIn(statement) ?? {};
    const local = locals.findIndex(({ id }) => id.name === left?.name);
    if (local < 0 || !fields.has(right.name) || uses.get(right.name) > 1) continue;
    const at = body.body.indexOf(statement);
    if (countNames(body.body.slice(1, at)).has(left.name)) continue;
    params.find(({ name }) => name === right.name).name = left.name;
    locals.splice(local, 1);
    body.body.splice(at, 1);
  }
  if (body.body[0]?.declarations?.length === 0) body.body.shift();
}

/** What JavaScript calls is an object with one method. */
function holding(name, value) {
  const holder = expression(`{ ${name}: 0 }`);
  holder.properties[0].value = value;
  return holder;
}
