// Preloaded into each measured process, so that its figures cover start-up and every thread.
process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())))
