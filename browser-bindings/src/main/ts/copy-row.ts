/** Spreading is the quickest way to make many objects of one shape, and TeaVM's inline scripts lack the syntax. */
export function copyRow(row: object): object {
  return { ...row };
}
