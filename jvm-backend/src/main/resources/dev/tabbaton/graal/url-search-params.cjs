const host = require('java:text');
const { interfaces, isObject, sequence, usvString } = require('./idl.cjs');

function parse(query) {
  const fields = query.replace(/^\?/, '').split('&').filter(Boolean);
  return fields.map((field) =>
    /^([^=]*)=?(.*)$/s
      .exec(field)
      .slice(1)
      .map((each) => host.formDecode(each)),
  );
}

function pairOf(item) {
  const pair = sequence(item).map(usvString);
  if (pair.length !== 2) throw new TypeError('Each parameter needs a name and a value.');
  return pair;
}

const matching = (name, value) => (pair) =>
  pair[0] === usvString(name) && (value === undefined || pair[1] === usvString(value));

let linked;

class URLSearchParams {
  #pairs;
  #onChange;

  static {
    linked = (search, onChange) => {
      const params = new URLSearchParams(search);
      params.#onChange = onChange;
      const reset = (changed) => {
        params.#pairs = parse(changed);
      };
      return { params, reset };
    };
  }

  constructor(init = '') {
    if (!isObject(init)) this.#pairs = parse(usvString(init));
    else if (init[Symbol.iterator]) this.#pairs = [...init].map(pairOf);
    else this.#pairs = [...new Map(Object.entries(init).map(pairOf))];
  }

  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange?.(this.toString());
  }

  get size() {
    return this.#pairs.length;
  }

  append(name, value) {
    this.#replace([...this.#pairs, pairOf([name, value])]);
  }

  delete(name, value) {
    this.#replace(this.#pairs.filter((pair) => !matching(name, value)(pair)));
  }

  get(name) {
    return this.#pairs.find(matching(name))?.[1] ?? null;
  }

  getAll(name) {
    return this.#pairs.filter(matching(name)).map((pair) => pair[1]);
  }

  has(name, value) {
    return this.#pairs.some(matching(name, value));
  }

  set(name, value) {
    const first = this.#pairs.findIndex(matching(name));
    const others = this.#pairs.filter((pair) => !matching(name)(pair));
    this.#replace(others.toSpliced(first < 0 ? others.length : first, 0, pairOf([name, value])));
  }

  sort() {
    this.#replace(this.#pairs.toSorted(([a], [b]) => (a < b ? -1 : +(a > b))));
  }

  *entries() {
    for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]];
  }

  toString() {
    return this.#pairs.map((pair) => pair.map((each) => host.formEncode(each)).join('=')).join('&');
  }
}
require('./pair-iterable.cjs').pairIterable(URLSearchParams.prototype);

module.exports = { ...interfaces({ URLSearchParams }), linked };
