// TeaVM keeps many values in a variable from one statement to the next. Here such a value moves to where it is used.
import { walk } from 'estree-walker';
import { moveInto } from './evaluation.js';
import { rewriteAll } from './program.js';
import { assignmentIn, isFunction, isVariable } from './syntax.js';

export function inlineTemporaries(program) {
  const assigned = new Set();
  rewriteAll(program, ({ type, left, argument }) => {
    if (/^(Assignment|Update)/.test(type)) assigned.add((left ?? argument).name);
  });
  const isConstant = (name) => program.definitions.has(name) && !assigned.has(name);
  rewriteAll(program, (node) => {
    const locals = isFunction(node) && node.body.type === 'BlockStatement' && localsOf(node);
    if (locals) new Liveness(locals, isConstant).before(node.body, new Set(), new Map(), true);
  });
}

/** The names that a function uses and does not declare at its top. */
function outerNames(fn) {
  const names = namesIn(fn.body);
  for (const name of declaredBy(fn)) names.delete(name);
  return names;
}

function declaredBy({ params, body }) {
  const lets = body.body?.filter?.((each) => each.type === 'VariableDeclaration') ?? [];
  return [...params, ...lets.flatMap(({ declarations }) => declarations.map(({ id }) => id))].map(({ name }) => name);
}

function namesIn(root) {
  const names = new Set();
  walk(root, {
    enter(node, parent, key) {
      if (isFunction(node)) {
        for (const name of outerNames(node)) names.add(name);
        this.skip();
      } else if (isVariable(node, parent, key)) names.add(node.name);
    },
  });
  return names;
}

const FOLLOWED = /^(Block|Expression|Empty|If|Labeled|While|Switch|Break|Continue|Return|Throw)Statement$/;

/** The variables that only the function itself can see. Undefined if it has a statement whose flow is not followed. */
function localsOf(fn) {
  const locals = new Set(declaredBy(fn));
  let isPlain = true;
  walk(fn.body, {
    enter(node, parent) {
      if (isFunction(node)) {
        for (const name of outerNames(node)) locals.delete(name);
        this.skip();
      } else if (node.type === 'VariableDeclaration') {
        isPlain &&= parent === fn.body && node.kind === 'let';
      } else if (node.type.endsWith('Statement')) isPlain &&= FOLLOWED.test(node.type);
    },
  });
  return isPlain ? locals : undefined;
}

const union = (...sets) => new Set(sets.flatMap((set) => [...set]));

/** Goes through a function backwards, knowing which variables may still be read. */
class Liveness {
  constructor(locals, isConstant) {
    this.locals = locals;
    this.isConstant = isConstant;
  }

  /** What may be read from `node` on. `jumps` has that for the target of each break and continue. */
  before(node, after, jumps, edits, label) {
    switch (node.type) {
      case 'BlockStatement':
        return this.beforeAll(node.body, after, jumps, edits);
      case 'LabeledStatement': {
        const { name } = node.label;
        return this.before(node.body, after, new Map(jumps).set(`break ${name}`, after), edits, name);
      }
      case 'BreakStatement':
        return jumps.get(`break ${node.label?.name}`);
      case 'ContinueStatement':
        return jumps.get(`continue ${node.label?.name}`);
      case 'WhileStatement': {
        const once = (top, mayEdit) => {
          const inner = new Map(jumps).set('break undefined', after).set('continue undefined', top);
          return union(top, this.before(node.body, top, inner.set(`continue ${label}`, top), mayEdit));
        };
        // A second round adds nothing to what the first has found.
        const top = once(union(after, namesIn(node.test)), false);
        return edits ? once(top, true) : top;
      }
      default:
        return union(this.afterHead(node, after, jumps, edits), readsOf(node));
    }
  }

  /** What may be read once the statement's own expression has been evaluated. */
  afterHead(node, after, jumps, edits) {
    if (node.type === 'IfStatement') {
      const branches = [node.consequent, node.alternate];
      return union(...branches.map((branch) => (branch ? this.before(branch, after, jumps, edits) : after)));
    }
    if (node.type === 'SwitchStatement') {
      const inner = new Map(jumps).set('break undefined', after);
      let next = after;
      const starts = node.cases.toReversed().map(({ test, consequent }) => {
        next = this.beforeAll(consequent, next, inner, edits);
        return test ? union(next, namesIn(test)) : next;
      });
      return union(after, ...starts);
    }
    if (/^(Return|Throw)/.test(node.type)) return new Set();
    const rest = new Set(after);
    rest.delete(assignmentIn(node)?.left.name);
    return rest;
  }

  beforeAll(list, after, jumps, edits) {
    if (edits) list.splice(0, list.length, ...list.filter(({ type }) => type !== 'EmptyStatement'));
    let live = after;
    for (let i = list.length - 1; i >= 0; i--) {
      const node = list[i];
      if (!HEADS[node.type]) {
        live = this.before(node, live, jumps, edits);
        continue;
      }
      const rest = this.afterHead(node, live, jumps, edits);
      while (edits && this.absorbs(node, assignmentIn(list[i - 1]), rest)) list.splice(--i, 1);
      live = union(rest, readsOf(node));
    }
    return live;
  }

  absorbs(node, previous, rest) {
    const name = previous?.left.name;
    if (!this.locals.has(name) || rest.has(name) || !node[HEADS[node.type]]) return false;
    return moveInto(node, HEADS[node.type], name, previous.right, this);
  }
}

/** Where each statement has the expression that it starts with. */
const HEADS = {
  ExpressionStatement: 'expression',
  IfStatement: 'test',
  ReturnStatement: 'argument',
  SwitchStatement: 'discriminant',
  ThrowStatement: 'argument',
};

function readsOf(node) {
  const assignment = assignmentIn(node);
  const head =
    node.type === 'VariableDeclaration' ? node : assignment?.left.name ? assignment.right : node[HEADS[node.type]];
  return head ? namesIn(head) : new Set();
}
