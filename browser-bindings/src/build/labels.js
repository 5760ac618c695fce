// The minifier of Next.js inlines one function into another and keeps their labels, which is an error where two match.
import { addMapping, GenMapping, setSourceContent, toEncodedMap } from '@jridgewell/gen-mapping';
import { eachMapping, TraceMap } from '@jridgewell/trace-mapping';
import { walk } from 'estree-walker';
import { statements } from './compact/syntax.js';

/** Ends each label with the number of its function, and moves the source map's columns to match. */
export function numberLabels(code, map) {
  const added = [];
  const functions = [];
  let count = 0;
  for (const statement of statements(code, { locations: true })) {
    walk(statement, {
      enter({ type, label }) {
        if (type.includes('Function')) functions.push({});
        if (!label) return;
        functions.at(-1).number ??= (count++).toString(36);
        added.push({ at: label.end, ...label.loc.end, text: `$${functions.at(-1).number}` });
      },
      leave({ type }) {
        if (type.includes('Function')) functions.pop();
      },
    });
  }
  added.sort((a, b) => a.at - b.at);
  const pieces = added.map(({ at, text }, index) => code.slice(added[index - 1]?.at ?? 0, at) + text);
  return { code: pieces.join('') + code.slice(added.at(-1)?.at ?? 0), map: moved(new TraceMap(map), added) };
}

function moved(from, added) {
  const to = new GenMapping();
  let next = 0;
  let shift = { line: 0, columns: 0 };
  eachMapping(from, ({ generatedLine: line, generatedColumn: column, source, originalLine, originalColumn, name }) => {
    if (shift.line !== line) shift = { line, columns: 0 };
    for (; added[next]?.line < line || (added[next]?.line === line && added[next].column <= column); next++) {
      if (added[next].line === line) shift.columns += added[next].text.length;
    }
    const origin = source && { source, original: { line: originalLine, column: originalColumn }, name };
    addMapping(to, { generated: { line, column: column + shift.columns }, ...origin });
  });
  for (const [index, source] of from.sources.entries()) setSourceContent(to, source, from.sourcesContent[index]);
  return JSON.stringify(toEncodedMap(to));
}
