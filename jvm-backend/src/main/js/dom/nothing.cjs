// What happy-dom gets for the parts of Node.js and of its own browser that are left out.
module.exports = { default: require('../missing.cjs').missing('This part of the DOM') };
