export const screens = {
  playground: { label: 'Playground', place: 4, group: 'Tools' },
  datasets: { label: 'Datasets', place: 6, group: 'Library' },
} as const
