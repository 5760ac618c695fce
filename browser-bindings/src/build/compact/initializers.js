import { countNames, rewrite, statements, statementsIn } from './syntax.js';

/** Runs static initializers that depend on nothing, as those of most enums, at the start. No use then has to check. */
export function initializeEarly(program) {
  const { classes, definitions, rest } = program;
  const early = [...classes.values()].filter(({ id }) => definitions.has(checkOf(id)) && standsAlone(id, program));
  const checks = new Set(early.map(({ id }) => checkOf(id)));
  for (const type of early) {
    type.clinit = undefined;
    definitions.set(checkOf(type.id), statements('() => {}')[0].expression);
    rest.push(...statements(`${type.id}__clinit_();`));
  }
  for (const root of definitions.values()) {
    rewrite(root, (node) => {
      const list = statementsIn(node);
      list?.splice(0, list.length, ...list.filter(({ expression }) => !checks.has(expression?.callee?.name)));
    });
  }
}

const checkOf = (id) => `${id}_$callClinit`;

/** Whether the initializer touches no global, and runs no Java but its class's constructors. */
function standsAlone(id, { classes, definitions }) {
  const pending = new Set([`${id}__clinit_`]);
  for (const name of pending) {
    if (!definitions.has(name)) return false;
    for (const used of countNames([definitions.get(name)]).keys()) {
      const isOwnField = used.startsWith(`${id}_`) && !definitions.get(used)?.params;
      const isLocalOrRuntime = /^(var[$_]|\$(?!rt_imported))/.test(used);
      if (used.startsWith(`${id}__init_`) || used.startsWith('jl_Enum__init_')) pending.add(used);
      else if (!isOwnField && !isLocalOrRuntime && !classes.has(used) && used !== checkOf(id)) return false;
    }
  }
  return true;
}
