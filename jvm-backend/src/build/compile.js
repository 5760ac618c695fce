// Makes one module into a function that no page can disturb by replacing a built-in, and that imports lazily.
//
//   Map, JSON.parse    are read from `builtIns`, which built-ins.js fills before any page runs.
//   list.map(f)        uses the copy of `map` that built-ins.js keeps under a symbol, if `list` has one.
//   import X from 'x'  loads 'x' when X is first used.
//   Symbol('x')        becomes a registered symbol, so that objects have one layout in all contexts.
import { parse, parseExpressionAt } from 'acorn';
import { generate } from 'astring';
import { analyze } from 'eslint-scope';
import { walk } from 'estree-walker';
import { METHODS } from './built-ins.js';

const TYPED_ARRAYS = /^(Big)?(Int|Uint|Float)\d+(Clamped)?Array$/;
const LANGUAGE =
  `Array ArrayBuffer Atomics BigInt Boolean DataView Date Error EvalError FinalizationRegistry Function Intl JSON
  Map Math Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String Symbol SyntaxError TextDecoder
  TextEncoder TypeError URIError WeakMap WeakRef WeakSet decodeURI decodeURIComponent encodeURI encodeURIComponent escape
  globalThis isFinite isNaN parseFloat parseInt unescape`.split(/\s+/);
const isLanguage = (name) => LANGUAGE.includes(name) || TYPED_ARRAYS.test(name);

/** The wrapper's own names, and those that no script can replace. */
const LEFT = ['arguments', 'builtIns', 'exports', 'Infinity', 'module', 'NaN', 'require', 'undefined'];

/** What the compiled modules have asked of built-ins.js. */
export const used = { paths: new Set(), methods: new Set() };

const expression = (code) => parseExpressionAt(code, 0, { ecmaVersion: 'latest' });
const statement = (code) => parse(code, { ecmaVersion: 'latest' }).body[0];
const quote = JSON.stringify;
const isNamed = (node) => node.type === 'MemberExpression' && !node.computed && node.property.type === 'Identifier';
const literalArgument = (call) => (typeof call.arguments[0]?.value === 'string' ? call.arguments[0].value : null);
const isOptional = (node) => node && (node.optional || isOptional(node.object ?? node.callee));

/** `link` gives the name of what the module imports. Our own modules may use no global but the language's. */
export function compile(name, code, link, isOwn = false) {
  const sourceType = /^(import|export) /m.test(code) ? 'module' : 'script';
  const program = parse(code, { ecmaVersion: 'latest', sourceType, ranges: true });
  const scopes = analyze(program, { ecmaVersion: 2022, sourceType, nodejsScope: sourceType === 'script' });
  const free = new Set(scopes.globalScope.through.map((reference) => reference.identifier));
  const imported = new Map();
  const hoisted = new Map();

  /** A variable at the top of the module, with this value or else none. */
  function hoist(key, value = key) {
    if (!hoisted.has(key)) hoisted.set(key, { name: `$$${hoisted.size}`, value });
    return hoisted.get(key).name;
  }

  function builtIn(path) {
    used.paths.add(path);
    return expression(hoist(`builtIns[${quote(path)}]`));
  }

  /** Such as "Object.prototype.toString", if `node` is a chain of names from one of the language's globals. */
  function pathOf(node) {
    if (free.has(node)) return isLanguage(node.name) && node.name !== 'globalThis' ? node.name : null;
    const start = isNamed(node) && pathOf(node.object);
    return start && (free.has(node.object) || start.endsWith('.prototype')) ? `${start}.${node.property.name}` : null;
  }

  function lazyImport(source, member) {
    return expression(`(${hoist(source, null)} ??= require(${quote(source)}))${member ? `.${member}` : ''}`);
  }

  function replacementOf(node, parent, key) {
    if (node.type === 'CallExpression' && free.has(node.callee) && literalArgument(node) !== null) {
      if (node.callee.name === 'require') return expression(`require(${quote(link(literalArgument(node)))})`);
      if (node.callee.name === 'Symbol') {
        const registered = expression(`f(${quote(`emulated.${literalArgument(node)} ${name}:${node.start}`)})`);
        return Object.assign(registered, { callee: builtIn('Symbol.for') });
      }
    }
    if (isNamed(node) && !(parent.type === 'AssignmentExpression' && key === 'left')) {
      const from = imported.get(node.object);
      if (from && !from.member) return expression(hoist(`require(${quote(from.source)}).${node.property.name}`));
      const path = pathOf(node);
      const value = path ? path.split('.').reduce((holder, member) => holder?.[member], globalThis) : null;
      if (typeof value === 'function' && !path.endsWith('.prototype')) return builtIn(path);
    }
    if (imported.has(node)) return lazyImport(imported.get(node).source, imported.get(node).member);
    if (!free.has(node) || LEFT.includes(node.name)) return null;
    if (isLanguage(node.name)) return builtIn(node.name);
    if (isOwn) throw new Error(`${name} uses the global ${node.name}, which a page can replace. Require its file.`);
    return expression(`builtIns.${node.name}`);
  }

  function useOriginalMethod({ callee }) {
    const method = isNamed(callee) && callee.object.type !== 'Super' && callee.property.name;
    if (!METHODS.has(method)) return;
    used.methods.add(method);
    const [receiver, original] = [hoist('receiver', null), hoist(`builtIns.methods.${method}`)];
    const { object } = callee;
    const optional = isOptional(object);
    callee.object = expression(`${receiver} = 0`);
    callee.object.right = optional ? { type: 'ChainExpression', expression: object } : object;
    callee.property = expression(`${receiver}[${original}] ? ${original} : ${quote(method)}`);
    Object.assign(callee, { computed: true, optional: !!(callee.optional || optional) });
  }

  for (const variable of scopes.globalScope.childScopes[0].variables) {
    const [{ type, node, parent } = {}] = variable.defs;
    if (type !== 'ImportBinding') continue;
    const member = node.type === 'ImportDefaultSpecifier' ? 'default' : node.imported?.name;
    for (const { identifier } of variable.references) {
      imported.set(identifier, { source: link(parent.source.value), member });
    }
  }
  program.body = program.body.flatMap((node) => withoutImportOrExport(node, link));
  walk(program, {
    enter(node, parent, key) {
      // Its key and value are one node, of which only the value may change.
      if (node.type === 'Property' && node.shorthand) Object.assign(node, { shorthand: false, key: { ...node.key } });
      const replacement = replacementOf(node, parent, key);
      if (!replacement) return;
      this.replace(replacement);
      this.skip();
    },
    leave(node) {
      if (node.type === 'CallExpression') useOriginalMethod(node);
    },
  });
  const top = [...hoisted.values()].map((each) =>
    each.value ? `const ${each.name} = ${each.value};` : `var ${each.name};`,
  );
  return `((require, module, exports, builtIns) => { 'use strict'; ${top.join(' ')}\n${generate(program)}})`;
}

/** The statements that do in CommonJS what `node` does in an ES module. Exports are assigned where they are declared. */
function withoutImportOrExport(node, link) {
  const exported = (name, value) => {
    const assignment = statement(`exports.${name} = 0`);
    assignment.expression.right = value;
    return assignment;
  };
  const { declaration } = node;
  switch (node.type) {
    case 'ImportDeclaration':
      return [];
    case 'ExportDefaultDeclaration':
      return declaration.id ? [declaration, exported('default', declaration.id)] : [exported('default', declaration)];
    case 'ExportNamedDeclaration': {
      if (node.source) throw new Error(`Exporting from ${link(node.source.value)} is not supported.`);
      if (!declaration) return node.specifiers.map((each) => exported(each.exported.name, each.local));
      const declared = declaration.declarations ?? [declaration];
      return [declaration, ...declared.map(({ id }) => exported(id.name, id))];
    }
    default:
      return [node];
  }
}
