/** 52 bits, without the cost of loading `node:crypto`. It tells texts apart, and hides none. */
export function quickHash(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul((high ^ (high >>> 15)) + text.charCodeAt(index), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
