import { runCommand } from './program.ts'

// A reader such as `head` may leave early, which must not end a study that is being paid for.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

await runCommand(process.argv.slice(2))
