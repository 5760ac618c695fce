// Stands between whatwg-url and tr46, whose tables take a context longer to load than all else that a page needs.
// The URL standard notes that for an ASCII domain with no "xn--" label, they only make it lower case.
const isPlain = (domain) => !/[^ -~]|(^|\.)xn--/i.test(domain);

module.exports = {
  toASCII: (domain, options) => (isPlain(domain) ? domain.toLowerCase() : require('tr46').toASCII(domain, options)),
};
