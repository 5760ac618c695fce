// TeaVM wraps each JavaScript array in an object. Here a Java array is the plain or typed array itself.
import { rewriteAll } from './program.js';
import { call, expression, identifier, isCall, isMember, member } from './syntax.js';

const TYPED = {
  $rt_booleancls: 'Int8Array',
  $rt_bytecls: 'Int8Array',
  $rt_charcls: 'Uint16Array',
  $rt_shortcls: 'Int16Array',
  $rt_intcls: 'Int32Array',
  $rt_longcls: 'BigInt64Array',
  $rt_floatcls: 'Float32Array',
  $rt_doublecls: 'Float64Array',
};

export function unwrapArrays(program) {
  rewriteAll(program, (node) => {
    if (isMember(node, 'data')) return node.object;
    if (isCall(node, '$rt_wrapArray')) return node.arguments[1];
    if (isCall(node, '$rt_createArray')) node.arguments.shift();
    if (isCall(node, '$rt_createArray') && node.arguments[0].value === 0) return expression('[]');
    if (isCall(node, '$rt_isInstance') && isCall(node.arguments[1], '$rt_arraycls')) {
      const [
        left,
        {
          arguments: [item],
        },
      ] = node.arguments;
      return { type: 'BinaryExpression', operator: 'instanceof', left, right: identifier(TYPED[item.name] ?? 'Array') };
    }
    if (node.type === 'NewExpression' && /^\$rt_\w+ArrayCls$/.test(node.callee.name)) return node.arguments[0];
    // No class of ours can be cloned.
    if (/^\$clone\d*$/.test(node.callee?.property?.name)) return call(member(node.callee.object, 'slice'));
  });
}
