import { expect, identifier, isCall, rewrite } from './syntax.js';

/** Puts each constant where it is used, so that it is dropped with its code. Equal constants are no longer `==`. */
export function inlineStrings(root, strings) {
  rewrite(root, (node) => {
    if (isCall(node, '$rt_s')) {
      const text = { type: 'Literal', value: strings[node.arguments[0].value], loc: node.loc };
      expect(text.value !== undefined, 'each constant to be in the pool');
      return { ...node, callee: identifier('$rt_str'), arguments: [text] };
    }
    if (isCall(node, '$rt_ustr')) return constantIn(node.arguments[0]);
    return node.property?.name === '$nativeString' ? constantIn(node.object) : undefined;
  });
}

function constantIn(node) {
  return isCall(node, '$rt_str') && node.arguments[0].type === 'Literal' ? node.arguments[0] : undefined;
}
