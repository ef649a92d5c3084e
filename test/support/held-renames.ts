// For `node --import`: each rename fails three times first, as on Windows while antivirus software reads the file.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const { renameSync } = fs
let tries = 0
fs.renameSync = (from, to) => {
  if (++tries % 4 !== 0)
    throw Object.assign(new Error(`EPERM: operation not permitted, rename '${from}'`), { code: 'EPERM' })
  console.error('Renamed at the fourth try')
  renameSync(from, to)
}
syncBuiltinESMExports()
