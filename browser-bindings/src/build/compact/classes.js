// Writes each Java class as one declaration without side effects, which a bundler can drop if nothing names it.
import { generate } from 'astring';
import { countUses } from './program.js';
import { statements } from './syntax.js';

const ENUM = 1 << 16;

/** The declarations, each after those that it needs. */
export function declareClasses(program) {
  const { classes, definitions } = program;
  const uses = countUses(program);
  const declared = new Map();

  /** Only an interface that the code names can be asked about. */
  const tested = (id) => (uses.has(id) ? [id] : (classes.get(id)?.interfaces.flatMap(tested) ?? []));

  /** What reflection knows of the class, beyond the defaults. */
  function describe(type, interfaces) {
    const reflected = type.modifiers & ENUM && uses.has('$rt_enumConstants');
    const facts = Object.entries({
      name: JSON.stringify(type.name),
      simpleName: JSON.stringify(type.simpleName),
      superinterfaces: interfaces.length && `[${interfaces}]`,
      modifiers: reflected && type.modifiers,
      clinit: reflected && type.clinit && generate(type.clinit),
      enumConstants: reflected && type.enumConstants && generate(type.enumConstants),
    }).filter(([, value]) => value);
    return facts.length ? `static $$facts = { ${facts.map((fact) => fact.join(':'))} };` : '';
  }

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

  function declare(id) {
    if (declared.has(id)) return;
    const type = classes.get(id);
    const parent = id === 'jl_Object' ? '$rt_Reflected' : (type.parent ?? 'jl_Object');
    const interfaces = [...new Set(type.interfaces.flatMap(tested))];
    for (const needed of [parent, ...interfaces]) if (classes.has(needed)) declare(needed);
    const fields = [...type.fields].map(([name, value]) => `${name} = ${generate(value)};`);
    const [declaration] = statements(
      `class ${id} extends ${parent} { ${describe(type, interfaces)} ${fields.join('')} }`,
    );
    declaration.body.body.push(...[...type.methods].map(([name, target]) => method(name, target)));
    declared.set(id, declaration);
  }

  for (const id of classes.keys()) declare(id);
  return [...declared.values()];
}

function member(code) {
  return statements(`class Any { ${code} }`)[0].body.body[0];
}
