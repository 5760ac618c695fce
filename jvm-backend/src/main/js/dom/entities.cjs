// Stands between happy-dom and `entities`, whose tables are slow to load and which most text does not need.
const decoder = (name) => (text) => (text.includes('&') ? require('entities/decode')[name](text) : text);

module.exports = {
  decodeHTML: decoder('decodeHTML'),
  decodeHTMLAttribute: decoder('decodeHTMLAttribute'),
  decodeXML: decoder('decodeXML'),
  escapeText: (text) => require('entities/escape').escapeText(text),
};
