const LONE_SURROGATE = /\p{Cs}/u;

/** Whether Terraform, which normalises every string to NFC, would pass `text` on unchanged. */
export function survivesTerraform(text: string): boolean {
  return text === text.normalize('NFC') && !LONE_SURROGATE.test(text);
}

export const CHANGED_BY_TERRAFORM =
  'is not in Unicode normal form C, so Terraform would change it. ' +
  "Apply normalize('NFC') if that is harmless, or give the exact bytes as base64 with SecretValue's base64Decoded().";
