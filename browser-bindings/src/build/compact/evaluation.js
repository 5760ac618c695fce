// Moves a value into an expression, where that changes nothing in the order of effects.
import { walk } from 'estree-walker';
import { isFunction, isMember, isVariable } from './syntax.js';

// What evaluating an expression can do, from least to most.
const NOTHING = 0;
const READS = 1;
const ACTS = 2;

/** The parts that are always evaluated, in order, each as its holder and its key there. */
function partsOf(node) {
  const each = (list) => list.map((_, i) => [list, i]);
  const own = (...keys) => keys.map((key) => [node, key]);
  const receiver = (access) => [[access, 'object'], ...(access.computed ? [[access, 'property']] : [])];
  switch (node.type) {
    case 'MemberExpression':
      return receiver(node);
    case 'CallExpression':
    case 'NewExpression':
      // No code replaces a method, so it does not matter when that is looked up.
      return [
        ...(node.callee.type === 'MemberExpression' && !node.callee.computed ? receiver(node.callee) : own('callee')),
        ...each(node.arguments),
      ];
    case 'AssignmentExpression':
      return node.operator !== '=' ? [] : [...(node.left.name ? [] : receiver(node.left)), ...own('right')];
    case 'BinaryExpression':
      return own('left', 'right');
    case 'UnaryExpression':
      return node.operator === 'delete' ? [] : own('argument');
    case 'LogicalExpression':
      return own('left');
    case 'ConditionalExpression':
      return own('test');
    case 'ObjectExpression':
      return node.properties.every((property) => property.value && !property.computed && !property.shorthand)
        ? node.properties.map((property) => [property, 'value'])
        : [];
    default:
      return [];
  }
}

/** The most that any part of it does. Infinity if it assigns to a variable. */
function effectOf(root, { locals, isConstant }) {
  let most = NOTHING;
  const isBind = (node) => isMember(node.callee, 'bind') && isFunction(node.callee.object);
  const isPlainNew = (node) =>
    node.type === 'NewExpression' && isConstant(node.callee.name) && node.arguments.length === 0;
  walk(root, {
    enter(node, parent, key) {
      if (isFunction(node)) return this.skip();
      if (/^(Assignment|Update)/.test(node.type)) most = Number.POSITIVE_INFINITY;
      else if (/^(Call|New)/.test(node.type)) most = Math.max(most, isBind(node) || isPlainNew(node) ? NOTHING : ACTS);
      else if (node.operator === 'delete') most = Math.max(most, ACTS);
      else if (node.type === 'MemberExpression' && !(key === 'callee' && isBind(parent))) most = Math.max(most, READS);
      else if (isVariable(node, parent, key) && !locals.has(node.name) && !isConstant(node.name))
        most = Math.max(most, READS);
    },
  });
  return most;
}

function countReads(root, name) {
  let count = 0;
  walk(root, {
    enter(node, parent, key) {
      // No function within uses a local of this one, and the whole of an assignment's target is no read.
      if (isFunction(node)) this.skip();
      else if (
        isVariable(node, parent, key) &&
        node.name === name &&
        !(parent === root && key === 'left' && root.operator === '=')
      )
        count++;
    },
  });
  return count;
}

/** Puts `value`, which was evaluated just before `holder[key]`, in place of the one read of `name` there, if it can. */
export function moveInto(holder, key, name, value, scope) {
  const effect = effectOf(value, scope);
  if (effect > ACTS || countReads(holder[key], name) !== 1) return false;
  const mayPass = (part) => {
    const other = effectOf(part, scope);
    return other <= ACTS && (effect === NOTHING || other === NOTHING || Math.max(effect, other) === READS);
  };
  function enter(parent, at) {
    if (parent[at].name === name) {
      // As a callee, a property would bring its object along as `this`.
      if (at === 'callee' && value.type === 'MemberExpression') return false;
      parent[at] = value;
      return true;
    }
    for (const [within, part] of partsOf(parent[at])) {
      if (countReads(within[part], name) > 0) return enter(within, part);
      if (!mayPass(within[part])) return false;
    }
    return false;
  }
  return enter(holder, key);
}
