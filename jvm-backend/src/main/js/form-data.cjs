const host = require('java:realm');
const { Blob } = require('./blob.cjs');
const { interfaces } = require('./idl.cjs');

const { FormData } = interfaces({ FormData: require('./dom/window.cjs').window.FormData });

const quoted = (name) => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;

/** A form as the body of a request. */
function multipart(form) {
  const boundary = `----form${`${host.random()}`.slice(2)}`;
  const parts = [...form].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof value === 'string') return `${head}\r\n\r\n${value.replace(/\r?\n|\r/g, '\r\n')}\r\n`;
    const type = value.type || 'application/octet-stream';
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, '\r\n'];
  });
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}

module.exports = { FormData, multipart };
