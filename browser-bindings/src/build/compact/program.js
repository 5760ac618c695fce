// Takes TeaVM's module apart. It declares a class in four places: a constructor, functions, and two tables at the end.
import { generate } from 'astring';
import { assignmentIn, countNames, expect, identifier, isCall, rewrite, statements } from './syntax.js';

/**
 * `definitions` has the top-level variables' values, by name. `entries` has, for each module that is wanted, the
 * variables that it exports. A class's `methods` give the name of a function that takes the receiver first.
 */
export function readProgram(code) {
  const program = { definitions: new Map(), classes: new Map(), strings: [], imports: [], entries: new Map() };
  const packages = [];
  for (const statement of statements(code, { locations: true })) {
    const call = statement.expression;
    const table = call?.arguments?.[0]?.elements;
    if (statement.type === 'VariableDeclaration') {
      for (const { id, init } of statement.declarations)
        program.definitions.set(id.name, init ?? identifier('undefined'));
    } else if (statement.type === 'FunctionDeclaration') {
      program.definitions.set(statement.id.name, { ...statement, type: 'FunctionExpression', id: null });
    } else if (statement.type === 'ImportDeclaration') {
      program.imports.push(statement);
    } else if (statement.type === 'ExportNamedDeclaration') {
      const functions = statement.specifiers.filter(({ local }) => !local.name.startsWith('$rt_export_class_'));
      if (functions.length)
        program.entries.set('main', new Map(functions.map((it) => [it.exported.name, it.local.name])));
    } else if (isCall(call, '$rt_packages')) {
      while (table.length) packages.push(`${packages[table.shift().value] ?? ''}${table.shift().value}.`);
    } else if (isCall(call, '$rt_metadata')) {
      while (table.length) readClass(program, table, packages);
    } else if (isCall(call, '$rt_stringPool')) {
      program.strings = table.map(joined);
    } else if (call?.callee?.type === 'ArrowFunctionExpression') {
      readExportedMethods(program, call.callee.body.body);
    } else if (isCall(assignmentIn(statement)?.right, '$rt_s')) {
      program.definitions.set(call.left.name, call.right);
    } else {
      expect(NEEDLESS.test(generate(statement)), 'only known statements outside functions');
    }
  }
  return program;
}

/** TeaVM writes a long constant as a sum of pieces. */
const joined = ({ value, left, right }) => (left ? joined(left) + joined(right) : value);

/** These set up what `runtime.js` replaces, describe objects to a debugger, or give a name to an exported class. */
const NEEDLESS =
  /^(;|"use strict"|{\s*\$rt_intern =|if \(typeof Reflect|(jl_Object|jl_String|\$rt_export_class_\w+)\.prototype\b|\$rt_enumConstantsMetadata)/;

/** As `rewrite`, on every definition. `visit` gets the name of the definition as its fourth argument. */
export function rewriteAll({ definitions }, visit) {
  for (const [name, root] of definitions) {
    definitions.set(
      name,
      rewrite(root, (node, parent, key) => visit(node, parent, key, name)),
    );
  }
}

/** How often the code names each variable, apart from where it is defined. */
export function countUses({ definitions, classes, entries }) {
  const counts = countNames(definitions.values());
  for (const named of [...[...classes.values()].map(({ methods }) => methods), ...entries.values()]) {
    for (const target of named.values()) counts.set(target, (counts.get(target) ?? 0) + 1);
  }
  return counts;
}

/** The variables that `start` leads to, and those in it, where `next` gives what one of them names. */
export function reach(start, next) {
  const reached = new Set(start);
  for (const name of reached) for (const each of next(name)) reached.add(each);
  return reached;
}

/** Forgets what only the replaced code needed, so that it does not hold the later passes back. */
export function dropUnreachable({ definitions, classes, entries }) {
  const exported = [...entries.values()].flatMap((exports) => [...exports.values()]);
  const reached = reach([...exported, 'jl_Object', 'jl_String'], (name) => {
    const { parent, interfaces, methods } = classes.get(name) ?? {};
    if (methods) return [parent, ...interfaces, ...methods.values()];
    return definitions.has(name) ? countNames([definitions.get(name)]).keys() : [];
  });
  for (const all of [definitions, classes]) for (const name of all.keys()) if (!reached.has(name)) all.delete(name);
}

/** Takes one row, in the order that TeaVM's `$rt_metadata` reads it. */
function readClass({ classes, definitions }, table, packages) {
  const id = table.shift().name;
  const shortName = table.shift().value;
  const name = shortName ? `${packages[table.shift().value] ?? ''}${shortName}` : undefined;
  const [parent, interfaces, modifiers, , clinit, virtuals] = table.splice(0, 6);
  const initializes = clinit.value === 0 || clinit.params;
  expect(interfaces.elements && Number.isInteger(modifiers.value) && initializes, `a row of metadata for ${id}`);
  const methods = new Map();
  for (const pairs = virtuals.elements ?? []; pairs.length; ) {
    const [names, wrapped] = pairs.splice(0, 2);
    expect(wrapped.callee?.name.startsWith('$rt_wrapFunction') || wrapped.params, `a method of ${id}`);
    const target = wrapped.arguments?.[0].name ?? forwardedBy(wrapped);
    for (const { value } of names.elements ?? [names]) methods.set(value, target);
  }
  classes.set(id, {
    id,
    name,
    parent: parent.name,
    interfaces: interfaces.elements.map((each) => each.name),
    fields: fieldsOf(id, definitions.get(id)),
    methods,
  });
  definitions.delete(id);
}

/** A method of many parameters is written out: `function (a, b) { return target(this, a, b); }`. */
function forwardedBy({ params, body }) {
  const call = body.body[0].argument ?? body.body[0].expression;
  const passed = call?.arguments?.map((each) => generate(each));
  const received = ['this', ...params.map(({ name }) => name)];
  expect(body.body.length === 1 && String(passed) === String(received), 'a method that only forwards');
  return call.callee.name;
}

/** Each field's first value, by name. */
function fieldsOf(id, made) {
  if (isCall(made, '$rt_classWithoutFields')) return new Map();
  expect(made?.type === 'FunctionExpression', `a constructor for ${id}`);
  // It starts by calling its parent's constructor, perhaps after `let a = this`.
  const start = made.body.body.findIndex(({ expression }) => expression?.callee?.property?.name === 'call') + 1;
  const assignments = made.body.body.slice(start).map(assignmentIn);
  expect(assignments.every(Boolean), `a constructor for ${id} that only sets fields`);
  return new Map(assignments.map(({ left, right }) => [left.property.name, right]));
}

/** What JavaScript may call: `c = Type.prototype; c.name = $rt_callWithReceiver(target);`, or a static method of an entry. */
function readExportedMethods({ classes, definitions, entries }, body) {
  let type;
  let entry;
  for (const statement of body.slice(1)) {
    const { left, right } = assignmentIn(statement) ?? {};
    if (right?.property?.name === 'prototype') {
      type = classes.get(right.object.name);
    } else if (right?.name?.startsWith('$rt_export_class_')) {
      entry = new Map();
      entries.set(right.name.match(/class_(\w+?)(Entry)?_\d+$/)[1].toLowerCase(), entry);
    } else if (right?.type === 'Identifier') {
      entry.set(left.property.name, right.name);
    } else {
      expect(isCall(right, '$rt_callWithReceiver') && !left.computed, `only methods among the exports of ${type?.id}`);
      const target = right.arguments[0].name;
      const { type: form, params } = definitions.get(target);
      const isFixed = form === 'ArrowFunctionExpression' && params.every(({ name }) => name);
      expect(isFixed, `${target} to have fixed parameters`);
      type.methods.set(left.property.name, target);
    }
  }
}
