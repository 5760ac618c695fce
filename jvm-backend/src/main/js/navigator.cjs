const host = require('java:realm');
const { interfaces } = require('./idl.cjs');

class Navigator {
  userAgent = 'Mozilla/5.0 (EmulatedBrowser)';
  language = 'en-US';
  languages = Object.freeze(['en-US']);
  hardwareConcurrency = 4;
  onLine = true;
  cookieEnabled = true;
  maxTouchPoints = 0;
  appName = 'Netscape';
  appVersion = '5.0 (EmulatedBrowser)';
  platform = 'Linux';
  product = 'Gecko';
  vendor = '';
}
interfaces({ Navigator });

function member(name, get) {
  Object.defineProperty(Navigator.prototype, name, { get, configurable: true });
}

if (host.has('locks')) member('locks', () => require('./locks.cjs').locks);
if (host.has('opfs')) member('storage', () => require('./opfs/storage-manager.cjs').storage);
if (host.has('buckets')) member('storageBuckets', () => require('./missing.cjs').missing('navigator.storageBuckets'));
if (host.isSecure()) member('serviceWorker', () => require('./missing.cjs').missing('navigator.serviceWorker'));
member('sendBeacon', () => require('./missing.cjs').missing('navigator.sendBeacon'));

module.exports = { Navigator, navigator: new Navigator() };
