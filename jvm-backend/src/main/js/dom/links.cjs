// <link>. Bundlers wait for a style sheet to load, so it does, though its rules are not applied.
const host = require('java:page');
const realm = require('java:realm');
const { addressIn, announce, whenConnected } = require('./loaders.cjs');

const started = new WeakSet();

function adapt(HTMLLinkElement) {
  whenConnected(HTMLLinkElement, (link) => {
    if (started.has(link) || !link.hasAttribute('href') || !/stylesheet|preload|prefetch/.test(link.rel)) return;
    started.add(link);
    realm.task(() => announce(link, host.exists(addressIn(link, 'href')) ? 'load' : 'error'));
  });
}

module.exports = { adapt };
