package dev.tabbaton.graal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabbaton.testing.Tab;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a page does to its built-ins is its own affair. */
class BuiltInsTest extends InBrowser {
  /** It spares only the hooks that the language itself calls. */
  private static final String VANDAL =
      """
      const { getOwnPropertyNames, getOwnPropertyDescriptor, getPrototypeOf } = Object;
      const [RealPromise, log] = [Promise, console.log];
      const broken = (name) => function () { log(`${name} was used`); throw name; };
      const HOOKS = ['constructor', 'then', 'exec', 'toString', 'valueOf', 'add', 'set'];
      const holders = [Array, Object, String, Number, Function, Map, Set, WeakMap, WeakSet, Promise, Date, ArrayBuffer,
        DataView, getPrototypeOf(Uint8Array), RegExp, TextDecoder, TextEncoder].flatMap((type) => [type, type.prototype]);
      const victims = [...holders, JSON, Math, Reflect].flatMap((holder) => getOwnPropertyNames(holder)
        .filter((name) => !HOOKS.includes(name) && typeof getOwnPropertyDescriptor(holder, name).value === 'function')
        .filter((name) => name !== 'prototype')
        .map((name) => [holder, name]));
      const globals = `Promise Map Set WeakMap Array Object JSON Reflect Error TypeError Uint8Array ArrayBuffer Symbol Date
        String Number Proxy TextDecoder TextEncoder Event EventTarget DOMException Headers Node Text Element`.split(/\\s+/);
      globalThis.when = (start) => new RealPromise(start);
      Object.prototype.extra = 1;
      Array.prototype.toJSON = broken('toJSON');
      for (const [holder, name] of victims) holder[name] = broken(name);
      for (const name of globals) globalThis[name] = broken(name);
      """;

  @Test
  void theBrowserWorksForAPageThatHasBrokenThemAll() {
    write("data.json", "{\"n\": \"é\"}");
    write("worker.js", "onmessage = ({ data }) => postMessage(data)");
    Tab tab = browser.open(write("page.js", VANDAL));

    for (String use :
        List.of(
            "when((done) => queueMicrotask(() => setTimeout(done, 1, 'é')))",
            "navigator.locks.request('é', (lock) => lock.name)",
            "structuredClone({ list: [[undefined, 'é']] }).list[0][1]",
            "(await (await fetch('data.json')).json()).n",
            "new Blob(['é']).text()",
            "new URL('/?a=%C3%A9', location.href).searchParams.get('a')",
            "(localStorage.a = 'é', localStorage.getItem('a'))",
            "(document.body.innerHTML = '<p class=a>&eacute;</p>', document.querySelector('body > .a').textContent)",
            "when((done) => { const w = new Worker('worker.js'); w.onmessage = (e) => done(e.data[0]); w.postMessage(['é']); })",
            "(await (await navigator.storage.getDirectory()).getFileHandle('é', { create: true })).name",
            """
            when((done) => {
              const open = indexedDB.open('db');
              open.onupgradeneeded = () => open.result.createObjectStore('s', { autoIncrement: true }).put({ a: ['é'] });
              open.onsuccess = () => { open.result.transaction('s').objectStore('s').getAll().onsuccess = (e) => done(e.target.result[0].a[0]); };
            })""")) {
      assertThat(tab.eval(use)).as(use).isEqualTo("é");
      assertThat(tab.console()).as(use).isEmpty();
    }
  }
}
