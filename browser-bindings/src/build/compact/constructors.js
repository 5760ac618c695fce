// TeaVM makes an object in one step and initializes it in the next, by a function that gives nothing back.
import { rewriteAll } from './program.js';
import { assignmentIn, call, countNames, identifier, rewrite, statementsIn } from './syntax.js';

const CONSTRUCTOR = /__init_\d*$/;

/** Makes it one expression, `init(new Type, a)`, which needs no variable and no second function. */
export function joinConstructors(program) {
  const { definitions } = program;
  const initializers = new Set();
  const factories = new Map();
  for (const [name, method] of definitions) {
    if (!CONSTRUCTOR.test(name)) continue;
    const [first, second] = method.body.body;
    const made = first?.declarations?.[0].id.name.startsWith('var_') && first.declarations[0].init;
    if (made) {
      factories.set(name, { made, initializer: second.expression.callee.name });
    } else {
      initializers.add(name);
      const giveReceiver = () => ({ type: 'ReturnStatement', argument: identifier(method.params[0].name) });
      rewrite(method.body, (node) => (node.type === 'ReturnStatement' ? giveReceiver() : undefined));
      method.body.body.push(giveReceiver());
    }
  }
  for (const name of factories.keys()) definitions.delete(name);

  rewriteAll(program, (node) => {
    const { made, initializer } = factories.get(node.callee?.name) ?? {};
    if (made) return { ...node, ...call(identifier(initializer), structuredClone(made), ...node.arguments) };
    const list = statementsIn(node) ?? [];
    for (let at = 0; at + 1 < list.length; at++) {
      const creation = assignmentIn(list[at]);
      // A check that a class is initialized may stand between them.
      let next = at + 1;
      while (list[next + 1] && list[next].expression?.callee?.name?.endsWith('$callClinit')) next++;
      const { callee, arguments: [receiver, ...values] = [] } = list[next].expression ?? {};
      if (creation?.right.type !== 'NewExpression' || !initializers.has(callee?.name)) continue;
      if (receiver.name !== creation.left.name || countNames(values).has(receiver.name)) continue;
      list[next].expression.arguments[0] = creation.right;
      list[next].expression = { ...creation, right: list[next].expression };
      list.splice(at--, 1);
    }
  });
}
