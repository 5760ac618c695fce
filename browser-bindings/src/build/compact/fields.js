import { rewriteAll } from './program.js';
import { expect, identifier } from './syntax.js';

/** Names each field after its place in its object, so that all classes share a few short names. */
export function numberFields(program) {
  const { classes } = program;
  // Few objects are asked for an identity, and TeaVM gives one to any that lacks it.
  classes.get('jl_Object').fields.delete('$id$');
  const inherited = ({ parent }) => (parent ? inherited(classes.get(parent)) + classes.get(parent).fields.size : 0);
  const methods = new Set([...classes.values()].flatMap((type) => [...type.methods.keys()]));
  const numbered = new Map();
  for (const type of classes.values()) {
    const fields = [...type.fields].map(([name, value], index) => {
      expect(!numbered.has(name) && !methods.has(name), `only one member named ${name}`);
      numbered.set(name, `$$${inherited(type) + index}`);
      return [numbered.get(name), value];
    });
    type.fields = new Map(fields);
  }
  rewriteAll(program, (node) => {
    if (node.type === 'MemberExpression' && !node.computed) {
      node.property = identifier(numbered.get(node.property.name) ?? node.property.name);
    }
  });
}
