const numbersOf = (version: string): number[] => version.split('.').map((part) => parseInt(part, 10) || 0);

/** Negative when `a` is the older one. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [numbersOf(a), numbersOf(b)];
  return [0, 1, 2].map((index) => (left[index] ?? 0) - (right[index] ?? 0)).find((step) => step !== 0) ?? 0;
}

/** The terms of a constraint in Terraform's syntax. */
function termsOf(constraint: string): { operator: string; bound: string }[] {
  return [...constraint.matchAll(/([<>=!~]*)\s*v?(\d[\d.]*)[^,]*/g)].map(([, operator = '', bound = '']) => ({
    operator,
    bound,
  }));
}

function isTooNew(version: string, constraint: string): boolean {
  return termsOf(constraint).some(({ operator, bound }) => {
    if (/^[>!]/.test(operator)) return false;
    if (operator !== '~>') return compareVersions(version, bound) >= (operator === '<' ? 0 : 1);
    const fixed = numbersOf(bound).slice(0, Math.max(bound.split('.').length - 1, 1));
    return compareVersions(numbersOf(version).slice(0, fixed.length).join('.'), fixed.join('.')) > 0;
  });
}

export function admits(constraint: string, version: string): boolean {
  const isTooOld = termsOf(constraint).some(
    ({ operator, bound }) => !/^[<!]/.test(operator) && compareVersions(version, bound) < (operator === '>' ? 1 : 0),
  );
  return !isTooOld && !isTooNew(version, constraint);
}

/** What it takes to use `version` or a later one under a constraint. */
export function upgradeTo(version: string, constraint: string): 'minor' | 'major' | undefined {
  if (!isTooNew(version, constraint)) return undefined;
  return isTooNew(`${numbersOf(version)[0]}.0.0`, constraint) ? 'major' : 'minor';
}
