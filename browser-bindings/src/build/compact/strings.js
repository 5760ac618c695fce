// TeaVM wraps each JavaScript string in an object. Here a Java string is the JavaScript string itself.
import { rewriteAll } from './program.js';
import { assign, expect, expression, identifier, isCall, isMember } from './syntax.js';

const CONSTRUCTOR = /^jl_String__init_\d*$/;

export function unwrapStrings(program) {
  const { strings } = program;
  rewriteAll(program, (node, parent) => {
    if (isCall(node, '$rt_s')) {
      const value = strings[node.arguments[0].value];
      expect(value !== undefined, 'each constant to be in the pool');
      return { type: 'Literal', value, loc: node.loc };
    }
    if (isCall(node, '$rt_str') || isCall(node, '$rt_ustr')) return node.arguments[0];
    if (isMember(node, '$nativeString')) return node.object;
    if (node.type === 'NewExpression' && node.callee.name === 'jl_String') return expression('""');
    // A constructor gives its string back, since it cannot change the one that it was given.
    const initializes = CONSTRUCTOR.test(node.callee?.name) && parent.type === 'ExpressionStatement';
    if (initializes) return assign(identifier(node.arguments[0].name), node);
    if (node.operator === 'instanceof' && node.right.name === 'jl_String') {
      const test = expression('typeof value === "string"');
      test.left.argument = node.left;
      return test;
    }
  });
}
