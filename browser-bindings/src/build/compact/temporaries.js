// TeaVM passes most values through a local: `x = f(); g(x);`. Where the order of effects allows, this makes it `g(f())`.
import { findLiveness, HEADS } from './liveness.js';
import { assignmentIn, countNames, rewrite, statementsIn } from './syntax.js';

const PURE = 0;
const READS = 1;
const WRITES = 2;
const PURE_CALLS = ['$rt_lambda', '$rt_str', '$rt_ustr'];

/** `constants` are the top-level names that are never assigned to. */
export function foldTemporaries(method, constants) {
  if (method.type !== 'ArrowFunctionExpression' || !isPlain(method.body)) return;
  const [first] = method.body.body;
  const declared = first?.kind === 'let' && first.declarations.every(({ init }) => !init) ? first.declarations : [];
  const locals = new Set([...method.params, ...declared.map(({ id }) => id)].map(({ name }) => name));
  const isStable = (name) => locals.has(name) || constants.has(name);
  const needed = findLiveness(method.body);

  /** Whether `previous` could be done away with, by moving its value into `statement`. */
  function fold(previous, statement) {
    const { left, right } = assignmentIn(previous) ?? {};
    if (!locals.has(left?.name)) return false;
    if (right.name === left.name) return true;
    const head = statement[HEADS[statement.type]];
    if (!head || needed.get(statement).has(left.name)) return false;
    const steps = stepsOf(head, isStable);
    const uses = steps.filter(({ variable }) => variable?.name === left.name);
    if (uses.length !== 1 || uses[0].called) return false;
    const passed = strongest(steps.slice(0, steps.indexOf(uses[0])));
    if (passed + strongest(stepsOf(right, isStable)) > WRITES) return false;
    statement[HEADS[statement.type]] = rewrite(head, (node) => node === uses[0].variable && right);
    return true;
  }

  rewrite(method.body, (node) => {
    const list = statementsIn(node) ?? [];
    for (let at = list.length - 1; at > 0; at--) {
      if (fold(list[at - 1], list[at])) list.splice(at - 1, 1);
    }
  });
  if (declared.length) {
    const counts = countNames([method.body]);
    first.declarations = declared.filter(({ id }) => counts.get(id.name) > 1);
    if (first.declarations.length === 0) method.body.body.shift();
  }
}

/** Whether it has only what TeaVM makes of Java. A `@JSBody` and the runtime can have anything. */
function isPlain(body) {
  let plain = body.type === 'BlockStatement';
  rewrite(body, (node, parent) => {
    if (node.type.endsWith('Statement')) plain &&= node.type in HEADS && !node.finalizer;
    else if (node.type === 'AssignmentExpression') plain &&= assignmentIn(parent) === node;
    else if (node.type === 'VariableDeclaration') plain &&= node.kind === 'let';
    else plain &&= PARTS.has(node.type) || OTHER_NODES.includes(node.type);
  });
  return plain;
}

const OTHER_NODES = ['CatchClause', 'Identifier', 'Literal', 'SwitchCase', 'VariableDeclarator'];

/** The parts of each kind of expression, in the order of their evaluation. */
const PARTS = new Map([
  ['ArrayExpression', (node) => node.elements],
  ['BinaryExpression', (node) => [node.left, node.right]],
  ['CallExpression', (node) => [node.callee, ...node.arguments]],
  ['ConditionalExpression', (node) => [node.test, node.consequent, node.alternate]],
  ['LogicalExpression', (node) => [node.left, node.right]],
  ['MemberExpression', (node) => (node.computed ? [node.object, node.property] : [node.object])],
  ['NewExpression', (node) => [node.callee, ...node.arguments]],
  ['UnaryExpression', (node) => [node.argument]],
]);

const strongest = (steps) => Math.max(PURE, ...steps.map(({ effect }) => effect));

/** What evaluating an expression does, in order. */
function stepsOf(node, isStable) {
  const all = (nodes) => nodes.flatMap((each) => stepsOf(each, isStable));
  const parts = PARTS.get(node.type)?.(node) ?? [];
  switch (node.type) {
    case 'Identifier':
      return [{ variable: node, effect: isStable(node.name) ? PURE : READS }];
    case 'AssignmentExpression':
      return [
        ...all([...(node.left.name ? [] : PARTS.get('MemberExpression')(node.left)), node.right]),
        { effect: WRITES },
      ];
    case 'MemberExpression':
      return [...all(parts), { effect: READS }];
    case 'CallExpression':
    case 'NewExpression': {
      const steps = all(parts);
      // To call `x.f` in place of a variable would change the receiver.
      if (node.callee.name) steps[0].called = true;
      return [...steps, { effect: PURE_CALLS.includes(node.callee.name) ? PURE : WRITES }];
    }
    case 'ConditionalExpression':
    case 'LogicalExpression':
      // The rest may not be evaluated, so nothing that writes may move there.
      return [...all(parts.slice(0, 1)), { effect: READS }, ...all(parts.slice(1))];
    case 'UnaryExpression':
      return [...all(parts), { effect: node.operator === 'delete' ? WRITES : PURE }];
    default:
      return all(parts);
  }
}
