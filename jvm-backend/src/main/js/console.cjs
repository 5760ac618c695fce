const host = require('java:realm');

function show(value, depth = 0) {
  if (typeof value === 'string') return depth ? JSON.stringify(value) : value;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (Object(value) !== value) return String(value);
  if (value instanceof Error) return require('./errors.cjs').describe(value);
  const tag = Object.prototype.toString.call(value);
  if (depth > 3) return tag;
  const inner = (each) => show(each, depth + 1);
  if (Array.isArray(value)) return `[${value.map(inner).join(', ')}]`;
  if (value instanceof Set) return `Set {${[...value].map(inner).join(', ')}}`;
  if (value instanceof Map) return `Map {${[...value].map((entry) => entry.map(inner).join(': ')).join(', ')}}`;
  const fields = (entries) => `{${entries.map(([key, each]) => `${key}: ${inner(each)}`).join(', ')}}`;
  if (tag === '[object Object]') return fields(Object.entries(value));
  const text = String(value);
  return text === tag && depth === 0 ? `${tag.slice('[object '.length, -1)} ${fields(attributesOf(value))}` : text;
}

/** Those of a browser's object that can be read now. */
function attributesOf(object) {
  const entries = [];
  for (const key in object) {
    try {
      if (typeof object[key] !== 'function') entries.push([key, object[key]]);
    } catch {}
  }
  return entries;
}

function format([first = '', ...rest]) {
  const fill = (mark) => {
    if (rest.length === 0) return mark;
    const value = rest.shift();
    return mark === '%c' ? '' : show(value);
  };
  const head = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, fill) : show(first);
  return [head, ...rest.map((each) => show(each))].join(' ');
}

const logAs =
  (level) =>
  (...args) =>
    void host.log(level, format(args));

const console = {
  assert(holds, ...args) {
    if (!holds) host.log('error', `Assertion failed: ${format(args)}`);
  },
};
for (const level of ['debug', 'info', 'log', 'warn', 'error']) console[level] = logAs(level);
for (const name of ['dir', 'table', 'trace', 'group', 'groupCollapsed']) console[name] = logAs('log');
for (const name of ['clear', 'count', 'countReset', 'groupEnd', 'time', 'timeEnd', 'timeLog']) {
  console[name] = () => {};
}

module.exports = { console, show };
