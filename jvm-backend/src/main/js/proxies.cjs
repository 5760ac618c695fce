// A script cannot tell a Proxy from its target, but structured clone has to, so each is noted as it is made.
const RealProxy = globalThis.Proxy;
const { revocable } = RealProxy;
const proxies = new WeakSet();

globalThis.Proxy = new RealProxy(RealProxy, {
  construct(_, args) {
    const proxy = new RealProxy(...args);
    proxies.add(proxy);
    return proxy;
  },
});
RealProxy.revocable = (target, handler) => {
  const pair = revocable(target, handler);
  proxies.add(pair.proxy);
  return pair;
};

module.exports = { isProxy: (value) => proxies.has(value) };
