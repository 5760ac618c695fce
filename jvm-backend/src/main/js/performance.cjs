const host = require('java:realm');
const { interfaces } = require('./idl.cjs');

/** Marks and measures. The browser's own entries, such as those of navigations and resources, are never there. */
let entries = [];

const matches = (type, name) => (entry) =>
  (type === undefined || entry.entryType === type) && (name === undefined || entry.name === `${name}`);

function note(entryType, name, startTime, duration, detail = null) {
  const entry = { name: `${name}`, entryType, startTime, duration, detail };
  entries.push(entry);
  return entry;
}

function timeOf(mark, otherwise) {
  if (typeof mark !== 'string') return mark ?? otherwise;
  const found = entries.findLast(matches('mark', mark));
  return found?.startTime ?? require('./dom-exception.cjs').raise('SyntaxError', `There is no mark '${mark}'.`);
}

function forget(type, name) {
  entries = entries.filter((entry) => !matches(type, name)(entry));
}

class Performance {
  get timeOrigin() {
    return host.timeOrigin();
  }

  now() {
    return host.now();
  }

  mark(name, options) {
    return note('mark', name, options?.startTime ?? host.now(), 0, options?.detail);
  }

  measure(name, from, to) {
    const { start, end, duration, detail } = typeof from === 'object' ? (from ?? {}) : { start: from, end: to };
    const startTime = timeOf(start, 0);
    return note('measure', name, startTime, duration ?? timeOf(end, host.now()) - startTime, detail);
  }

  clearMarks(name) {
    forget('mark', name);
  }

  clearMeasures(name) {
    forget('measure', name);
  }

  getEntries() {
    return [...entries];
  }

  getEntriesByType(type) {
    return entries.filter(matches(type));
  }

  getEntriesByName(name, type) {
    return entries.filter(matches(type, name));
  }
}

module.exports = { ...interfaces({ Performance }), performance: new Performance() };
