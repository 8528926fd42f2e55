import { maxTokens } from '../../model/tokens.ts';
import { compareText } from '../../support/collections.ts';
import type { Account } from '../../usage/account.ts';
import { workOf, type Entry } from '../../usage/work.ts';

/** Leaves each entry that several sessions hold with the one that came first, at the largest usage that any reports. */
export function withoutCopies(accounts: readonly Account[]): Account[] {
  const shared = sharedKeys(accounts);
  if (shared.size === 0) return [...accounts];
  const holders = accounts
    .filter(({ keys }) => keys.some((key) => shared.has(key)))
    .map((account) => {
      const entries = account.entries();
      return { account, entries, divergesAt: entries.find(({ key }) => !shared.has(key))?.time ?? 0 };
    })
    // A copy keeps its times, so two sessions can seem born together. The original is then the first to go its own way.
    .sort(
      (a, b) =>
        compareText(a.account.about.born_at, b.account.about.born_at) ||
        a.divergesAt - b.divergesAt ||
        compareText(a.account.about.id, b.account.about.id),
    );

  const unclaimed = new Map<number, Entry>();
  for (const entry of holders.flatMap(({ entries }) => entries.filter(({ key }) => shared.has(key)))) {
    unclaimed.set(entry.key, largest(unclaimed.get(entry.key) ?? entry, entry));
  }
  const claim = (entry: Entry): Entry | [] => {
    if (!shared.has(entry.key)) return entry;
    const claimed = unclaimed.get(entry.key);
    unclaimed.delete(entry.key);
    return claimed ?? [];
  };
  const settled = new Map(holders.map(({ account, entries }) => [account, narrowed(account, entries.flatMap(claim))]));
  return accounts.map((account) => settled.get(account) ?? account);
}

/** The account with only these of its entries. */
export function narrowed(account: Account, entries: Entry[]): Account {
  return { ...account, work: workOf(entries), entries: () => entries };
}

/** Sorting numbers in one block finds the few repeats without a set of all the keys. */
function sharedKeys(accounts: readonly Account[]): Set<number> {
  const all = new Float64Array(accounts.reduce((sum, { keys }) => sum + keys.length, 0));
  let filled = 0;
  for (const { keys } of accounts) {
    all.set(keys, filled);
    filled += keys.length;
  }
  all.sort();
  const shared = new Set<number>();
  for (let index = 1; index < all.length; index++) if (all[index] === all[index - 1]) shared.add(all[index] ?? 0);
  return shared;
}

function largest(first: Entry, copy: Entry): Entry {
  if (!first.tokens || !copy.tokens) return first;
  const cost = (copy.cost ?? -1) > (first.cost ?? -1) ? copy.cost : first.cost;
  return { ...first, tokens: maxTokens(first.tokens, copy.tokens), cost };
}
