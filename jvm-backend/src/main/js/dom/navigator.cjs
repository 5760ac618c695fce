// What happy-dom calls when a form is submitted and no script has prevented that.
function navigate({ url, method }) {
  if (method) throw require('../dom-exception.cjs').notEmulated('Submitting a form by POST');
  require('../history.cjs').navigate(url);
}

module.exports = { default: { navigate } };
