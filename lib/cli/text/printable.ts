export { oneLine, printable } from '../../support/printable.ts';
