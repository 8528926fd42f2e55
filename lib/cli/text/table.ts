import { oneLine } from '../../text/printable.ts';
import type { Screen, Style } from './screen.ts';
import { truncate, widthOf } from './width.ts';

export interface Column<Row> {
  readonly heading: string;
  readonly cell: (row: Row) => string;
  readonly align?: 'right';
  readonly style?: Style | ((row: Row) => Style | undefined);
  /** This column is cut to make the table fit. One column may be. */
  readonly elastic?: boolean;
  /** When the table is still too wide, columns with a rank are left out, the lowest first. */
  readonly rank?: number;
}

interface Measured<Row> extends Column<Row> {
  readonly cells: readonly string[];
  readonly width: number;
}

const GAP = '  ';
const LEAST_ELASTIC_WIDTH = 24;

/** Aligned columns that fit the screen. Cells may hold captured text. */
export function renderTable<Row>(rows: readonly Row[], columns: readonly Column<Row>[], screen: Screen): string {
  const measured = columns.map((column) => {
    const cells = rows.map((row) => oneLine(column.cell(row)));
    return {
      ...column,
      cells,
      width: cells.reduce((most, cell) => Math.max(most, widthOf(cell)), column.heading.length),
    };
  });
  const shown = fit(measured, screen.width);
  const line = (cell: (column: Measured<Row>) => [text: string, style: Style | undefined]): string =>
    shown
      .map((column) => {
        const [whole, style] = cell(column);
        const text = truncate(whole, column.width);
        const padding = ' '.repeat(Math.max(0, column.width - widthOf(text)));
        const painted = style ? screen.paint(style, text) : text;
        return column.align === 'right' ? padding + painted : painted + padding;
      })
      .join(GAP)
      .trimEnd();
  const body = rows.map((row, index) =>
    line(({ cells, style }) => [cells[index] ?? '', typeof style === 'function' ? style(row) : style]),
  );
  return [line(({ heading }) => [heading, 'dim']), ...body].join('\n');
}

function fit<Row>(columns: readonly Measured<Row>[], width: number): readonly Measured<Row>[] {
  const excess = columns.reduce((sum, column) => sum + column.width + GAP.length, -GAP.length) - width;
  if (excess <= 0) return columns;
  const slack = Math.max(0, (columns.find((column) => column.elastic)?.width ?? 0) - LEAST_ELASTIC_WIDTH);
  const [spare] = columns.filter(({ rank }) => rank !== undefined).toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  if (excess > slack && spare)
    return fit(
      columns.filter((column) => column !== spare),
      width,
    );
  return columns.map((column) => (column.elastic ? { ...column, width: Math.max(8, column.width - excess) } : column));
}
