// What happy-dom throws: our own DOMException.
module.exports = { default: require('../dom-exception.cjs').DOMException };
