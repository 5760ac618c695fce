// Takes the place of the parts of TeaVM's runtime that expect its own form of classes, or differ from Java.
// It is read as text.
// biome-ignore-all lint/correctness/noUnusedVariables: TeaVM's code uses these.
// biome-ignore-all lint/complexity/noThisInStatic: It is the subclass that was asked.

/** Above `Object`. It makes a class's metadata on first use, and not for all classes at the start. */
// biome-ignore lint/complexity/noStaticOnlyClass: Every Java class inherits this.
class $rt_Reflected {
  static get [$rt_meta]() {
    if (this.$$meta?.$$of !== this) {
      const parent = this === jl_Object ? null : Object.getPrototypeOf(this);
      const facts = this.$$facts === parent?.$$facts ? {} : this.$$facts;
      this.$$meta = $rt_newClassMetadata({ $$of: this, parent, binaryName: `L${facts?.name};`, ...facts });
    }
    return this.$$meta;
  }
}

const $rt_str = (text) => {
  if (text === null) return null;
  const string = new jl_String();
  string.$nativeString = text;
  return string;
};

// Java's cast to a long. TeaVM's wraps a large number around, and throws for NaN and the infinities.
const Long_fromNumber = (number) =>
  number >= 2 ** 63 ? 0x7fffffffffffffffn : BigInt(Math.trunc(Math.max(number, -(2 ** 63))) || 0);

// Nothing here decodes stack traces.
const $rt_fillStack = () => {};
