const host = require('java:files');
const { inTask, interfaces, later } = require('../idl.cjs');
const { revive } = require('./handles.cjs');

class StorageManager {
  getDirectory() {
    return inTask(() => revive('directory', ''));
  }

  async estimate() {
    const [quota, usage] = await later(host.estimate);
    return { quota, usage };
  }

  /** Nothing is ever evicted, but as in a fresh profile, that is not promised. */
  persist() {
    return inTask(() => false);
  }

  persisted() {
    return inTask(() => false);
  }
}
interfaces({ StorageManager });

module.exports = { storage: new StorageManager() };
