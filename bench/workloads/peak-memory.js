// Preloaded into a measured process. Writes its peak memory in kB to descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
