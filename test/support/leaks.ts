import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';

/** The marker itself, and the part of its base64 that does not depend on what stands around it, at each offset. */
function disguises(marker: string): string[] {
  const encoded = [0, 1, 2].map((offset) => {
    const base64 = Buffer.from('.'.repeat(offset) + marker).toString('base64');
    return base64.slice(offset === 0 ? 0 : 4, -4);
  });
  return [marker, ...encoded];
}

/** Every file under `folder` as text, with saved plans unpacked. Installed providers and modules are left out. */
export function filesIn(folder: string): Map<string, string> {
  const texts = new Map<string, string>();
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !['.terraform', 'node_modules'].includes(entry.name)) {
      filesIn(path).forEach((text, inner) => texts.set(inner, text));
    } else if (entry.isFile()) {
      const bytes = readFileSync(path);
      const members = bytes.subarray(0, 4).equals(Buffer.from('PK\x03\x04')) ? unzipSync(bytes) : { '': bytes };
      for (const [member, content] of Object.entries(members))
        texts.set(join(path, member), Buffer.from(content).toString());
    }
  }
  return texts;
}

/** The names of the texts that hold the marker, raw or in base64. */
export function placesWith(marker: string, texts: Iterable<[string, string]>): string[] {
  if (!/^[\w-]{12,}$/.test(marker)) throw new Error('A marker is 12 or more characters that no encoding escapes.');
  const forms = disguises(marker);
  return [...texts].filter(([, text]) => forms.some((form) => text.includes(form))).map(([name]) => name);
}
