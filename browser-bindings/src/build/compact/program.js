// Takes TeaVM's module apart. It declares a class in four places: a constructor, functions, and two tables at the end.
import { generate } from 'astring';
import { assignmentIn, countNames, expect, identifier, isCall, statements } from './syntax.js';

/**
 * `definitions` has the top-level variables' values, by name. `rest` has the other statements, which need them.
 * A class's `methods` give the name of a function that takes the receiver first.
 */
export function readProgram(code) {
  const program = { definitions: new Map(), classes: new Map(), strings: [], rest: [] };
  const packages = [];
  for (const statement of statements(code, { locations: true })) {
    const call = statement.expression;
    const table = call?.arguments?.[0]?.elements;
    if (statement.type === 'VariableDeclaration' && program.classes.size === 0) {
      for (const { id, init } of statement.declarations)
        program.definitions.set(id.name, init ?? identifier('undefined'));
    } else if (statement.type === 'FunctionDeclaration') {
      program.definitions.set(statement.id.name, { ...statement, type: 'FunctionExpression', id: null });
    } else if (isCall(call, '$rt_packages')) {
      while (table.length) packages.push(`${packages[table.shift().value] ?? ''}${table.shift().value}.`);
    } else if (isCall(call, '$rt_metadata')) {
      while (table.length) readClass(program, table, packages);
    } else if (isCall(call, '$rt_enumConstantsMetadata')) {
      while (table.length) program.classes.get(table.shift().name).enumConstants = table.shift();
    } else if (isCall(call, '$rt_stringPool')) {
      expect(program.classes.has('jl_Object'), 'a table of classes');
      program.strings = table.map(({ value }) => value);
      program.rest.push(...statements('$rt_stringClassInit();'));
    } else if (call?.callee?.type === 'ArrowFunctionExpression') {
      readExportedMethods(program, call.callee.body.body);
    } else if (!statement.directive && !isForDebugger(statement)) {
      program.rest.push(statement);
    }
  }
  return program;
}

/** How often the code names each variable, apart from where it is defined. */
export function countUses({ definitions, classes, rest }) {
  const counts = countNames([...definitions.values(), ...rest]);
  for (const { methods } of classes.values()) {
    for (const target of methods.values()) counts.set(target, (counts.get(target) ?? 0) + 1);
  }
  return counts;
}

/** What TeaVM adds to `Object.prototype` only describes objects to a person. */
function isForDebugger(statement) {
  return assignmentIn(statement)?.left.object?.object?.name === 'jl_Object';
}

/** Takes one row, in the order that TeaVM's `$rt_metadata` reads it. */
function readClass({ classes, definitions }, table, packages) {
  const id = table.shift().name;
  const shortName = table.shift().value;
  const name = shortName ? `${packages[table.shift().value] ?? ''}${shortName}` : undefined;
  const [parent, interfaces, modifiers, nesting, clinit, virtuals] = table.splice(0, 6);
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
    simpleName: nesting.elements?.[2].value || undefined,
    parent: parent.name,
    interfaces: interfaces.elements.map((each) => each.name),
    modifiers: modifiers.value,
    clinit: clinit.params && clinit,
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

/** What JavaScript may call: `c = Type.prototype; c.name = $rt_callWithReceiver(target);`. */
function readExportedMethods({ classes, definitions }, body) {
  let type;
  for (const statement of body.slice(1)) {
    const { left, right } = assignmentIn(statement) ?? {};
    if (right?.property?.name === 'prototype') {
      type = classes.get(right.object.name);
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
