#!/usr/bin/env node
import { run } from './program';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early. Any other failure means that the report was lost.
  if (error.code !== 'EPIPE') process.exitCode = 2;
});

void run(process.argv.slice(2));
