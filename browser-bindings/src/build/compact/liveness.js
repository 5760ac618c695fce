import { assignmentIn, countNames } from './syntax.js';

const NONE = new Set();
const union = (...sets) => new Set(sets.flatMap((set) => [...set]));
const reads = (node) => (node ? new Set(countNames([node]).keys()) : NONE);

/** The statements that TeaVM makes of Java, and where each has the expression that it evaluates first. */
export const HEADS = {
  BlockStatement: null,
  BreakStatement: null,
  ContinueStatement: null,
  ExpressionStatement: 'expression',
  IfStatement: 'test',
  LabeledStatement: null,
  ReturnStatement: 'argument',
  SwitchStatement: 'discriminant',
  ThrowStatement: 'argument',
  TryStatement: null,
  WhileStatement: null,
};

/** For each statement, the variables whose values may still be read once its head has been evaluated. */
export function findLiveness(body) {
  const needed = new Map();

  /** What is live before `node`. `exits` has the same for where each jump, and an exception, would lead. */
  function before(node, after, exits) {
    const head = (next, expression = node[HEADS[node.type]]) => {
      needed.set(node, union(next, exits.thrown));
      return union(needed.get(node), reads(expression));
    };
    switch (node.type) {
      case 'BlockStatement':
        return beforeAll(node.body, after, exits);
      case 'BreakStatement':
      case 'ContinueStatement':
        return exits[`${node.type} ${node.label?.name ?? ''}`];
      case 'ExpressionStatement': {
        const { left, right } = assignmentIn(node) ?? {};
        return left?.name
          ? head(
              [...after].filter((name) => name !== left.name),
              right,
            )
          : head(after);
      }
      case 'IfStatement':
        return head(
          union(...[node.consequent, node.alternate].map((way) => (way ? before(way, after, exits) : after))),
        );
      case 'LabeledStatement': {
        const labelled = { ...exits, [`BreakStatement ${node.label.name}`]: after };
        return node.body.type === 'WhileStatement'
          ? beforeLoop(node.body, after, labelled, node.label.name)
          : before(node.body, after, labelled);
      }
      case 'ReturnStatement':
      case 'ThrowStatement':
        return head(NONE);
      case 'SwitchStatement': {
        const entries = [after];
        for (const { consequent } of node.cases.toReversed()) {
          entries.push(beforeAll(consequent, entries.at(-1), { ...exits, 'BreakStatement ': after }));
        }
        return head(union(...entries));
      }
      case 'TryStatement': {
        const thrown = union(before(node.handler.body, after, exits), exits.thrown);
        return before(node.block, after, { ...exits, thrown });
      }
      case 'WhileStatement':
        return beforeLoop(node, after, exits, '');
      default:
        return union(after, reads(node), exits.thrown);
    }
  }

  function beforeAll(list, after, exits) {
    return list.reduceRight((next, node) => before(node, next, exits), after);
  }

  function beforeLoop(loop, after, exits, label) {
    for (let top = union(after, reads(loop.test), exits.thrown); ; ) {
      const jumps = { 'BreakStatement ': after, 'ContinueStatement ': top, [`ContinueStatement ${label}`]: top };
      const wider = union(top, before(loop.body, top, { ...exits, ...jumps }));
      if (wider.size === top.size) return top;
      top = wider;
    }
  }

  before(body, NONE, { thrown: NONE });
  return needed;
}
