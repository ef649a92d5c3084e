// For `node --import`: every folder is on NFS, and this machine has the name in MACHINE.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import os from 'node:os'

const { statfsSync } = fs
fs.statfsSync = (path) => Object.assign(statfsSync(path), { type: 0x6969 })
os.hostname = () => process.env.MACHINE
syncBuiltinESMExports()
