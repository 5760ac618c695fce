// happy-dom's HTML parser, told where each token is. By itself it looks for tags everywhere, so that "i<n" in a script
// or a comment can hide its end, and with that the rest of the page.
const PropertySymbol = require('happy-dom/lib/PropertySymbol.js');
const HTMLParser = require('happy-dom/lib/html-parser/HTMLParser.js').default;
const { decodeHTMLAttribute } = require('./entities.cjs');

const XHTML = 'http://www.w3.org/1999/xhtml';
const MARKUP = /<(?:[!?]|\/?[a-z])/gi;
const COMMENT_END = /--!?>/g;
const TAG_END = />/g;
const ATTRIBUTE = /[\s/]*([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/y;
/** The names of attributes that happy-dom reads whole. */
const READABLE = /^[\w:.$@?[\]-]+$/;

function indexOf(pattern, text, from) {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

class Parser extends HTMLParser {
  #attributes = [];

  constructor(...args) {
    super(...args);
    let tokens = null;
    const finder = {
      lastIndex: 0,
      exec: (html) => {
        tokens.lastIndex = this.#nextToken(html, finder.lastIndex);
        const match = tokens.exec(html);
        finder.lastIndex = tokens.lastIndex;
        return match;
      },
    };
    Object.defineProperty(this, 'markupRegExp', {
      get: () => finder,
      set: (pattern) => {
        [tokens, finder.lastIndex] = [pattern, 0];
      },
    });
  }

  #isIn(...names) {
    return names.includes(this.currentNode.localName) && this.currentNode.namespaceURI === XHTML;
  }

  #nextToken(html, from) {
    if (this.readState === 'startTag') return this.#readAttributes(html, from);
    if (this.readState === 'comment') return indexOf(COMMENT_END, html, from);
    if (this.readState === 'rawTextElement' || this.#isIn('textarea', 'title')) {
      return indexOf(new RegExp(`</${this.currentNode.localName}\\s*>`, 'gi'), html, from);
    }
    return indexOf(this.readState === 'any' ? MARKUP : TAG_END, html, from);
  }

  /** Gives the place of the tag's ">" or "/>". */
  #readAttributes(html, from) {
    this.#attributes = [];
    let at = from;
    ATTRIBUTE.lastIndex = at;
    for (let match = ATTRIBUTE.exec(html); match; match = ATTRIBUTE.exec(html)) {
      this.#attributes.push([match[1], match[2] ?? match[3] ?? match[4] ?? '']);
      at = ATTRIBUTE.lastIndex;
    }
    const end = indexOf(TAG_END, html, at);
    return end > at && html[end - 1] === '/' ? end - 1 : end;
  }

  parseEndOfStartTag(_text, isSelfClosed) {
    let quoted = '';
    for (const [name, value] of this.#attributes) {
      if (READABLE.test(name)) {
        quoted += ` ${name}="${value.replaceAll('"', '&quot;')}"`;
      } else if (!this.nextElement.hasAttribute(name)) {
        const attribute = this.rootDocument.createAttribute(name);
        attribute[PropertySymbol.value] = decodeHTMLAttribute(value);
        this.nextElement.setAttributeNode(attribute);
      }
    }
    super.parseEndOfStartTag(quoted, isSelfClosed);
  }

  /** A line break just after the start tag of these is not part of their text. */
  parsePlainText(text) {
    const isFirst = this.currentNode !== this.rootNode && this.#isIn('pre', 'textarea') && !this.currentNode.firstChild;
    const kept = isFirst ? text.replace(/^\n/, '') : text;
    if (kept) super.parsePlainText(kept);
  }
}

module.exports = { default: Parser };
