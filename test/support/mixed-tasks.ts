const tasks = {
  ...Object.fromEntries(
    [1, 2, 3, 4, 5].map((k) => [`add${k}`, (i) => [`"[${i}, 7]"`, `"[${i + k}, ${7 + k}]"`]]),
  ),
  shout: (i) => [`word${'s'.repeat(i)}`, `WORD${'S'.repeat(i)}`],
  sums: (i) => [`1${i}+2${i}`, `'${30 + 2 * i}'`],
  halves: (i) => [i, i + 0.5],
  colours: (i) => [i, ['red', 'green', 'blue', 'grey'][i % 4]],
  sizes: (i) => [i, ['red', 'green'][i % 2]],
}

/** A CSV file of some of these tasks. Each has nine rows, unless its name is followed by another count. */
export const tasksCsv = (names) =>
  [
    'task,input,output',
    ...names.flatMap((entry) => {
      const [name, rows = 9] = entry.split(' ')
      return Array.from({ length: Number(rows) }, (_, i) => [name, ...tasks[name](i % 10)].join())
    }),
  ].join('\n')

/** The studies of `fixtures/mixed-format-2.db`, which the release of format 2 ran. */
export const PAID = {
  lists: { tasks: ['add1', 'add2'], seed: 1 },
  mixed: { tasks: ['add1', 'shout', 'sums', 'add2 6'], seed: 2, mode: 'base,sr,refine' },
  labels: { tasks: ['colours', 'sizes'], seed: 3, noise_ratio: '1/3' },
}
