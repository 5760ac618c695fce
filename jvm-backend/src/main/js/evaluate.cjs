// Tab.eval. Its value crosses as JSON would, as it does from a real browser.
const host = require('java:realm');

function plain(_key, value) {
  if (typeof value === 'bigint') return { '\0bigint': `${value}` };
  if (ArrayBuffer.isView(value) || value instanceof Set) return Array.from(value);
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  return value;
}

async function evaluate(expression, onValue, onError) {
  try {
    const value = await host.evaluate(`(async () => (${expression}\n))`)();
    onValue(JSON.parse(JSON.stringify(value, plain) ?? 'null'));
  } catch (error) {
    onError(require('./errors.cjs').describe(error));
  }
}

module.exports = { evaluate };
