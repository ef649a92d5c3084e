// What the app's Export does for a ZIP, in a process whose memory can be measured: zip.ts HOME
import '../src/benchmarks/index.ts'
import { join } from 'node:path'
import { zipStudy } from '../src/engine/transfer/bundle.ts'
import { findStudy } from '../src/store/studies.ts'
import { Workspace } from '../src/store/workspace.ts'

const home = process.argv[2]!
const workspace = new Workspace(join(home, 'workspace.db'))
zipStudy(workspace, findStudy(workspace), join(home, 'study.zip'))
