// For Java, which has every address parsed here.
const { parseURL, serializeURL } = require('whatwg-url/lib/url-state-machine.js');

/** Null if it is not a URL. */
function resolve(text, base) {
  const url = parseURL(text, { baseURL: base === null ? undefined : parseURL(base) });
  return url && serializeURL(url);
}

module.exports = { resolve };
