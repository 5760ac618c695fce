// What happy-dom takes for a Blob: our own.
module.exports = { default: require('../blob.cjs').Blob };
