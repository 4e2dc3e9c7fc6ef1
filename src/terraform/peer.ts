/** Turns the absence of an optional peer dependency into an error that names it. Call it before importing from it. */
export function requirePeer(name: string, user: string): void {
  try {
    require.resolve(`${name}/package.json`);
  } catch (cause) {
    throw new Error(`${user} needs the package ${name}. Add it: npm install ${name}`, { cause });
  }
}
