// Writes each Java class as one declaration without side effects, which a bundler can drop if nothing names it.
import { generate } from 'astring';
import { countUses, rewriteAll } from './program.js';
import { call, expression, identifier, isCall } from './syntax.js';

/** Adds the classes to the definitions, each after its parent. */
export function declareClasses(program) {
  const { classes, definitions } = program;
  const marks = markInterfaces(program);
  const uses = countUses(program);

  function method(name, target) {
    const { params, body } = definitions.get(target);
    const parameters = params.slice(1).map((each) => each.name);
    if (uses.get(target) > 1 || body.type !== 'BlockStatement') {
      return member(`${name}(${parameters}) { return ${target}(this, ${parameters}); }`);
    }
    const inlined = member(`${name}(${parameters}) { let ${params[0].name} = this; }`);
    inlined.value.body.body.push(...body.body);
    definitions.delete(target);
    return inlined;
  }

  /** A class that has nothing to pass on is skipped, since each level makes an object slower to make. */
  function parentOf({ parent }) {
    const type = classes.get(parent);
    const matters =
      type &&
      ((uses.has(parent) && parent !== 'jl_Object') || type.fields.size + type.methods.size + marks(type).length > 0);
    return matters ? parent : type && parentOf(type);
  }

  function declare(id) {
    if (definitions.has(id)) return;
    const type = classes.get(id);
    const parent = parentOf(type);
    if (parent) declare(parent);
    const declaration = expression(`class ${parent ? `extends ${parent}` : ''} {
      ${type.name ? `static $$name = ${JSON.stringify(type.name)};` : ''}
      ${[...type.fields].map(([name, value]) => `${name} = ${generate(value)};`).join('')}
      ${marks(type)
        .map((mark) => `${mark}() {}`)
        .join('')}
    }`);
    declaration.body.body.push(...[...type.methods].map(([name, target]) => method(name, target)));
    definitions.set(id, declaration);
  }

  for (const id of classes.keys()) declare(id);
}

/** A class has an empty method for each of its interfaces that the code asks about. Gives their names, by class. */
function markInterfaces(program) {
  const { classes, definitions } = program;
  const above = ({ interfaces }) => interfaces.flatMap((id) => [id, ...above(classes.get(id))]);
  const asked = new Set();
  rewriteAll(program, (node) => {
    if (!isCall(node, '$rt_isInstance')) return undefined;
    const [value, { name }] = node.arguments;
    asked.add(name);
    return call(identifier(`$rt_is_${name}`), value);
  });
  for (const name of asked) {
    const orString = above(classes.get('jl_String')).includes(name) ? '|| typeof it === "string"' : '';
    definitions.set(`$rt_is_${name}`, expression(`(it) => !!it?.$is_${name} ${orString}`));
  }
  return (type) => [...new Set(above(type))].filter((id) => asked.has(id)).map((id) => `$is_${id}`);
}

function member(code) {
  return expression(`class { ${code} }`).body.body[0];
}
