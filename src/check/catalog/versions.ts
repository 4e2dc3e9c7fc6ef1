const numbersOf = (version: string): number[] => version.split('.').map((part) => parseInt(part, 10) || 0);

/** Negative when `a` is the older one. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [numbersOf(a), numbersOf(b)];
  return [0, 1, 2].map((index) => (left[index] ?? 0) - (right[index] ?? 0)).find((step) => step !== 0) ?? 0;
}

/** What it takes to use `version` or a later one under a constraint in Terraform's syntax. */
export function upgradeTo(version: string, constraint: string): 'minor' | 'major' | undefined {
  const admits = (wanted: string): boolean =>
    constraint.split(',').every((term) => {
      const [, operator = '', bound] = /^\s*([<>=!~]*)\s*v?(\d[\d.]*)/.exec(term) ?? [];
      if (bound === undefined || /^[>!]/.test(operator)) return true;
      if (operator !== '~>') return compareVersions(wanted, bound) < (operator === '<' ? 0 : 1);
      const fixed = numbersOf(bound).slice(0, Math.max(bound.split('.').length - 1, 1));
      return compareVersions(numbersOf(wanted).slice(0, fixed.length).join('.'), fixed.join('.')) <= 0;
    });
  if (admits(version)) return undefined;
  return admits(`${numbersOf(version)[0]}.0.0`) ? 'minor' : 'major';
}
