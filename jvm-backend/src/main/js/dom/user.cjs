// The events of a user's mouse and keyboard, as Tab.click and Tab.type make them. Promise jobs run after each.
const realm = require('java:realm');
const { notEmulated } = require('../dom-exception.cjs');
const { Event } = require('../event.cjs');
const { stateOf } = require('../idl.cjs');
const { document } = require('./document.cjs');
const { window } = require('./window.cjs');

const FOCUSABLE = 'a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]';
const TEXT_FIELD =
  'textarea, input:not([type=button], [type=checkbox], [type=file], [type=radio], [type=reset], [type=submit])';
/** Browsers have controls of their own for these, in which keys do not spell the value. */
const PICKED = ['color', 'date', 'datetime-local', 'file', 'month', 'range', 'time', 'week'];
const KEYS = { '\n': ['Enter', 13], '\b': ['Backspace', 8], '\t': ['Tab', 9] };

/** The field whose text the user has changed since its last `change` event. */
let edited = null;
/** The field whose whole text is selected, so that the next key replaces it. */
let selected = null;
/** What the last field that was typed in shows, with the value that it had then. */
let typed = null;

/** False if a listener prevented the default. */
function send(target, Type, type, init) {
  const event = new Type(type, { bubbles: true, cancelable: true, composed: true, view: globalThis, ...init });
  if ('charCode' in init) event.charCode = init.charCode;
  stateOf(event).isTheUsers = true;
  return target.dispatchEvent(event) && !event.defaultPrevented;
}

function commitEdit() {
  const field = edited;
  edited = null;
  if (field) send(field, Event, 'change', { cancelable: false, composed: false });
}

function moveFocus(to) {
  if (to !== edited) commitEdit();
  if (to) to.focus();
  else document.activeElement?.blur();
}

/** React watches the element's own `value` to tell its own changes from the user's, so this goes around it. */
function setValue(field, value) {
  Reflect.set(Object.getPrototypeOf(field), 'value', value, field);
}

function edit(field, key) {
  const inputType = { '\b': 'deleteContentBackward', '\n': 'insertLineBreak' }[key] ?? 'insertText';
  const init = { inputType, data: key in KEYS ? null : key };
  if (field.type === 'number' && /[^\d.eE+\b-]/.test(key)) return;
  if (field.matches(':read-only') || !send(field, window.InputEvent, 'beforeinput', init)) return;
  // A number field shows "1." or "-" while its value is still empty.
  const shown =
    field === selected ? '' : typed?.field === field && typed.value === field.value ? typed.text : field.value;
  const text = key === '\b' ? [...shown].slice(0, -1).join('') : shown + key;
  if (field.maxLength >= 0 && text.length > field.maxLength && key !== '\b') return;
  setValue(field, text);
  [selected, edited, typed] = [null, field, { field, text, value: field.value }];
  send(field, window.InputEvent, 'input', { ...init, cancelable: false });
}

/** Picks the first option whose label starts with all that has been typed. */
function choose(select, key) {
  const text = (select !== selected && typed?.field === select ? typed.text : '') + key.toLowerCase();
  [selected, typed] = [null, { field: select, text }];
  const matches = (option) => !option.disabled && option.textContent.trim().toLowerCase().startsWith(text);
  const index = [...select.options].findIndex(matches);
  if (index < 0 || index === select.selectedIndex) return;
  select.selectedIndex = index;
  for (const type of ['input', 'change']) send(select, Event, type, { cancelable: false });
}

function pressEnter(target) {
  if (target.matches('a[href], button, summary')) return target.click();
  commitEdit();
  const button = target.form?.querySelector('button:not([type]), [type=submit]');
  if (button) button.click();
  else target.form?.requestSubmit();
}

function pressTab(target) {
  const rank = (element) => Number(element.getAttribute('tabindex')) || Number.MAX_SAFE_INTEGER;
  const isStop = (element) => rank(element) > 0 && !element.matches(':disabled, [type=hidden]') && isShown(element);
  const stops = [...document.querySelectorAll(FOCUSABLE)].filter((each) => each === target || isStop(each));
  stops.sort((a, b) => rank(a) - rank(b));
  selected = stops[stops.indexOf(target) + 1];
  moveFocus(selected);
}

function steps(list, done) {
  for (const step of list) {
    realm.afterJobs(() => {
      try {
        step();
      } catch (error) {
        require('../errors.cjs').reportError(error);
      }
    });
  }
  realm.afterJobs(() => done(true));
}

function isShown(element) {
  for (let each = element; each; each = each.parentElement) {
    if (each.matches('[hidden], dialog:not([open])') || each.style?.display === 'none') return false;
  }
  return true;
}

/** Does `act` if the selector finds an element that a user could act on. `done` hears whether it did. */
const onElement = (act) => (selector, found, done, failed) => {
  try {
    const element = document.querySelector(selector);
    if (!element || element.disabled || !isShown(element)) return done(false);
    found();
    steps(act(element), done);
  } catch (error) {
    failed(require('../errors.cjs').describe(error));
  }
};

module.exports = {
  click: onElement((element) => {
    if (element.localName === 'option') throw notEmulated('Clicking an option of a select');
    const mouse = (Type, type, buttons) =>
      send(element, Type, type, { button: 0, buttons, detail: 1, pointerId: 1, pointerType: 'mouse', isPrimary: true });
    const button = (Type, type, buttons) =>
      !element.closest('button, input, select, textarea')?.matches(':disabled') && mouse(Type, type, buttons);
    return [
      () => mouse(window.PointerEvent, 'pointerover', 0),
      () => mouse(window.MouseEvent, 'mouseover', 0),
      () => mouse(window.PointerEvent, 'pointerdown', 1),
      () => button(window.MouseEvent, 'mousedown', 1) && moveFocus(element.closest(FOCUSABLE)),
      () => mouse(window.PointerEvent, 'pointerup', 0),
      () => button(window.MouseEvent, 'mouseup', 0),
      () => button(window.PointerEvent, 'click', 0),
    ];
  }),

  /** Focuses a field and selects its text. */
  select: onElement((element) => {
    if (element.matches('[contenteditable]')) throw notEmulated('Typing in a contenteditable element');
    if (element.localName === 'input' && PICKED.includes(element.type))
      throw notEmulated(`Typing in an input of type ${element.type}`);
    selected = element;
    return [() => moveFocus(element)];
  }),

  /** Presses one key, on whatever has the focus. */
  press(key, done) {
    const target = document.activeElement;
    const [name, keyCode] = KEYS[key] ?? [key, /[a-z\d ]/i.test(key) ? key.toUpperCase().codePointAt(0) : 0];
    const character = key in KEYS ? keyCode : key.codePointAt(0);
    const keyboard = (type, on = target) => {
      const charCode = type === 'keypress' ? character : 0;
      const init = { key: name, code: KEYS[key]?.[0], keyCode: charCode || keyCode, charCode };
      return send(on, window.KeyboardEvent, type, init);
    };
    const act = () => {
      if (key === '\t') pressTab(target);
      else if (key === '\n' && target.localName !== 'textarea') pressEnter(target);
      else if (target.localName === 'select') choose(target, key);
      else if (target.matches(TEXT_FIELD)) edit(target, key);
    };
    const down = () => keyboard('keydown') && ('\b\t'.includes(key) || keyboard('keypress')) && act();
    steps([down, () => keyboard('keyup', document.activeElement)], done);
  },
};
