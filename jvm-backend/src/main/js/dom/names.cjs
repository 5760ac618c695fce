// The globals that come with the DOM. Each becomes a property of the window when a script first asks for it.
const { eventHandlers } = require('../event-target.cjs');
const { define } = require('../globals.cjs');

const classes = require('build:dom').files;

const MEMBERS = `customElements devicePixelRatio focus getComputedStyle getSelection innerHeight innerWidth matchMedia
  name outerHeight outerWidth pageXOffset pageYOffset screen scroll scrollBy scrollTo scrollX scrollY`.split(/\s+/);
const EVENTS =
  `beforeinput blur change click contextmenu dblclick focus hashchange input keydown keypress keyup message mousedown
  mousemove mouseover mouseup offline online pointerdown pointerover pointerup popstate reset resize scroll submit`.split(
    /\s+/,
  );

/** Whether `name` is one of them. */
function adopt(name) {
  if (Object.hasOwn(classes, name) || MEMBERS.includes(name)) define(name, require('./window.cjs').window[name]);
  else if (name.startsWith('on') && EVENTS.includes(name.slice(2))) eventHandlers(globalThis, [name.slice(2)]);
  else return false;
  return true;
}

module.exports = { adopt };
