import { parse } from 'acorn';
import { walk } from 'estree-walker';

export const statements = (code, options) => parse(code, { ecmaVersion: 2022, sourceType: 'module', ...options }).body;
export const expression = (code) => statements(`(${code})`)[0].expression;
export const call = (callee, ...values) => ({ type: 'CallExpression', callee, arguments: values });
export const member = (object, name) => ({ type: 'MemberExpression', object, property: identifier(name) });
export const assign = (left, right) => ({ type: 'AssignmentExpression', operator: '=', left, right });
export const declare = (name, init) => ({
  type: 'VariableDeclaration',
  kind: 'let',
  declarations: [{ type: 'VariableDeclarator', id: identifier(name), init }],
});
export const identifier = (name) => ({ type: 'Identifier', name });
export const isCall = (node, name) => node?.type === 'CallExpression' && node.callee.name === name;
export const isFunction = (node) => node.type.includes('Function');
export const isMember = (node, name) =>
  node?.type === 'MemberExpression' && !node.computed && node.property.name === name;

/** The assignment that a statement consists of, if it is a plain one. */
export function assignmentIn(statement) {
  return statement?.expression?.operator === '=' ? statement.expression : undefined;
}

/** The list of statements that a node holds, if it holds one. */
export function statementsIn(node) {
  if (node.type === 'BlockStatement') return node.body;
  return node.type === 'SwitchCase' ? node.consequent : undefined;
}

/** Visits the nodes from the leaves up. A node that `visit` returns takes the place of the one that it was given. */
export function rewrite(root, visit) {
  return walk(root, {
    leave(node, parent, key) {
      const replacement = visit(node, parent, key);
      if (replacement) this.replace(replacement);
    },
  });
}

export function isVariable(node, parent, key) {
  return node.type === 'Identifier' && key !== 'label' && (!['property', 'key'].includes(key) || parent.computed);
}

/** How often each variable is named in these trees. */
export function countNames(roots) {
  const counts = new Map();
  for (const root of roots) {
    rewrite(root, (node, parent, key) => {
      if (isVariable(node, parent, key)) counts.set(node.name, (counts.get(node.name) ?? 0) + 1);
    });
  }
  return counts;
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return groups;
}

/** Stops the build where TeaVM's output is not as these passes know it, as after an upgrade. */
export function expect(condition, what) {
  if (!condition) throw new Error(`TeaVM's output has changed: expected ${what}.`);
}
