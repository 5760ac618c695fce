// Takes the real clock, real randomness and the garbage collector out of what a script can observe.
const host = require('java:realm');

const RealDate = globalThis.Date;
const now = () => Math.floor(host.wallTime());

function VirtualDate(...args) {
  if (!new.target) return new RealDate(now()).toString();
  return Reflect.construct(RealDate, args.length ? args : [now()], new.target);
}
Object.defineProperties(VirtualDate, {
  ...Object.getOwnPropertyDescriptors(RealDate),
  now: { value: now, writable: true, configurable: true },
});
RealDate.prototype.constructor = globalThis.Date = VirtualDate;

const random = () => host.random();
Math.random = random;
Object.assign(builtIns, { Date: VirtualDate, 'Date.now': now, 'Math.random': random });

const RealWeakRef = globalThis.WeakRef;
const kept = [];
globalThis.WeakRef = class extends RealWeakRef {
  constructor(target) {
    super(target);
    kept.push(target);
  }
};
FinalizationRegistry.prototype.register = (target) => void kept.push(target);

const dateTimeFormat = Intl.DateTimeFormat.prototype;
const { formatToParts } = dateTimeFormat;
const realFormat = Object.getOwnPropertyDescriptor(dateTimeFormat, 'format').get;
Object.defineProperty(dateTimeFormat, 'format', {
  get() {
    const format = realFormat.call(this);
    return (date = now()) => format(date);
  },
});
dateTimeFormat.formatToParts = function (date = now()) {
  return formatToParts.call(this, date);
};
