// Cuts a program into a module for each entry, and one for each set of entries that have code in common.
import { reach, rewriteAll } from './program.js';
import { countNames, declare, expect, groupBy, statements } from './syntax.js';

/** Each module's statements, by its name. A module imports only those that more entries share, so none form a cycle. */
export function splitModules(program) {
  const { definitions, entries, imports } = program;
  const names = new Map([...definitions].map(([name, value]) => [name, [...countNames([value]).keys()]]));
  const needs = (name) => names.get(name).filter((each) => definitions.has(each));
  const moduleOf = assignModules(program, needs);
  expect(!moduleOf.has('$rt_meta') && !moduleOf.has('otji_JSWrapper'), "no reflection but a class's name");

  const members = groupBy(inOrder(definitions, needs), (name) => moduleOf.get(name));
  const modules = [...new Set([...moduleOf.values(), ...entries.keys()])].map((name) => {
    const own = members.get(name) ?? [];
    const exports = [...(entries.get(name) ?? [])];
    const wanted = new Set([...own.flatMap(needs), ...exports.map(([, variable]) => variable)]);
    return { name, own, exports, taken: [...wanted].filter((each) => moduleOf.get(each) !== name) };
  });
  const shared = new Set(modules.flatMap(({ taken }) => taken));

  function body({ own, exports, taken }) {
    const used = new Set(own.flatMap((name) => names.get(name)));
    const sources = [...groupBy(taken, (name) => moduleOf.get(name))];
    const given = [...own.filter((name) => shared.has(name)), ...exports.map(([as, name]) => `${name} as ${as}`)];
    return [
      ...imports.filter(({ specifiers }) => used.has(specifiers[0].local.name)),
      ...statements(sources.map(([from, list]) => `import { ${list} } from './java/${from}.js';`).join('')),
      ...own.map((name) => declare(name, definitions.get(name))),
      // The parser refuses to export what it has not seen declared.
      { ...statements(`export { ${given} } from ''`)[0], source: null },
    ];
  }
  return new Map(modules.map((module) => [module.name, body(module)]));
}

/** A definition's module is named after the entries that lead to it, such as `index-sync`. */
function assignModules(program, needs) {
  // Only its own module may assign to a variable.
  const writes = [];
  rewriteAll(program, ({ type, left, argument }, _parent, _key, within) => {
    if (/^(Assignment|Update)/.test(type)) writes.push({ variable: (left ?? argument).name, within });
  });
  const writesTo = groupBy(writes, ({ variable }) => variable);
  const next = (name) => [...needs(name), ...(writesTo.get(name) ?? []).map(({ within }) => within)];
  const moduleOf = new Map();
  for (const [entry, exports] of program.entries) {
    for (const name of reach(exports.values(), next)) {
      moduleOf.set(name, moduleOf.has(name) ? `${moduleOf.get(name)}-${entry}` : entry);
    }
  }
  return moduleOf;
}

/** Functions and classes do nothing until they are used, so they come first. Each value follows those that it needs. */
function inOrder(definitions, needs) {
  const isClass = (name) => definitions.get(name).type === 'ClassExpression';
  const isValue = (name) => !isClass(name) && !definitions.get(name).type.endsWith('FunctionExpression');
  const ordered = [...definitions.keys()].filter((name) => !isValue(name));
  const seen = new Set();
  function visit(name) {
    if (seen.has(name) || isClass(name)) return;
    seen.add(name);
    needs(name).forEach(visit);
    if (isValue(name)) ordered.push(name);
  }
  [...definitions.keys()].filter(isValue).forEach(visit);
  return ordered;
}
