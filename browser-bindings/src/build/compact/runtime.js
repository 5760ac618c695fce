// Takes the place of the parts of TeaVM's runtime that expect its own form of values, or differ from Java.
// It is read as text. Each definition must be free of side effects, so that a bundler can drop it.
// biome-ignore-all lint/correctness/noUnusedVariables: TeaVM's code uses these.

// A Class is the JavaScript class itself. Only those whose name can be asked for have one.
const jl_Object_getClass = (value) => (typeof value === 'string' ? jl_String : value.constructor);
const jl_Class_getName = (type) => type.$$name;
const jl_Class_getSimpleName = (type) => type.$$name.replace(/.*[.$]\d*/, '');
const jl_Class_getSuperclass = (type) => Object.getPrototypeOf(type);

/** An identity only ever leads into a JavaScript Map, which spreads numbers by itself. */
let $rt_lastId = 0;
const $rt_nextId = () => ++$rt_lastId | 0;

const $rt_createArray = (length) => new Array(length).fill(null);

/** The JavaScript error is made when an exception is thrown. Most are only passed along in promises. */
const $rt_fillNativeException = () => {};
const $rt_exception = (exception) =>
  (exception.$jsException ??= Object.assign(new Error($rt_throwableMessage(exception) ?? 'Java exception thrown'), {
    [$rt_javaExceptionProp]: exception,
  }));

// Nothing here decodes stack traces.
const $rt_fillStack = () => {};

/** The function for an object of a functor interface. Only one with a class of its own has to be bound. */
const otji_JS_function = (functor, name) => {
  if (!functor || functor.constructor === Object) return functor?.[name] ?? null;
  functor[`${name}()`] ??= functor[name].bind(functor);
  return functor[`${name}()`];
};

// Java's cast to a long. TeaVM's wraps a large number around, and throws for NaN and the infinities.
const Long_fromNumber = (number) =>
  number >= 2 ** 63 ? 0x7fffffffffffffffn : BigInt(Math.trunc(Math.max(number, -(2 ** 63))) || 0);

const Long_ZERO = 0n;
