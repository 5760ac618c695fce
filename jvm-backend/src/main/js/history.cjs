// A page's own entries in its tab's history, and the navigations that its script or its user starts.
const host = require('java:page');
const realm = require('java:realm');
const { structuredClone } = require('./deserialize.cjs');
const { fire } = require('./dispatch.cjs');
const { notEmulated, raise } = require('./dom-exception.cjs');
const types = require('./event-types.cjs');
const { interfaces } = require('./idl.cjs');

const entries = [{ url: realm.url(), state: null }];
let position = 0;

const withoutFragment = (url) => url.split('#')[0];
const absolute = (url) => require('java:url').resolve(`${url}`) ?? raise('SyntaxError', `'${url}' is not a URL.`);

function record(url, state, replaces) {
  if (!replaces) entries.length = ++position;
  entries[position] = { url, state };
  host.setUrl(url);
}

function announce(oldURL) {
  const { url: newURL, state } = entries[position];
  fire(globalThis, new types.PopStateEvent('popstate', { state }), () => {
    if (oldURL === newURL || withoutFragment(oldURL) !== withoutFragment(newURL)) return;
    fire(globalThis, new types.HashChangeEvent('hashchange', { oldURL, newURL }));
  });
}

function navigate(address, replaces = false) {
  const [from, to] = [realm.url(), absolute(address)];
  if (!to.includes('#') || withoutFragment(to) !== withoutFragment(from)) return void host.navigate(to);
  record(to, null, replaces || to === from);
  realm.task(() => announce(from));
}

function change(state, address, replaces) {
  const url = address == null ? realm.url() : absolute(address);
  if (!url.startsWith(`${require('java:messages').origin()}/`)) raise('SecurityError', `${url} is of another origin.`);
  record(url, structuredClone(state), replaces);
}

function traverse(steps) {
  if (steps === 0) return void host.navigate(realm.url());
  if (position + steps < 0) throw notEmulated("Going back past a page's own history entries");
  realm.task(() => {
    if (!entries[position + steps]) return;
    const from = realm.url();
    position += steps;
    host.setUrl(entries[position].url);
    announce(from);
  });
}

class History {
  scrollRestoration = 'auto';

  get length() {
    return entries.length;
  }

  get state() {
    return entries[position].state;
  }

  pushState(state, _title, url) {
    change(state, url, false);
  }

  replaceState(state, _title, url) {
    change(state, url, true);
  }

  go(steps) {
    traverse(steps | 0);
  }

  back() {
    traverse(-1);
  }

  forward() {
    traverse(1);
  }
}

module.exports = { ...interfaces({ History }), history: new History(), navigate };
