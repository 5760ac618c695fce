// What happy-dom takes for a File: our own.
module.exports = { default: require('../blob.cjs').File };
