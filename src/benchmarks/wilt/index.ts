import { wilt } from './benchmark.ts'
import { judge } from './judge-command.ts'
import { annotate, describe } from './transcript.ts'
import { routes } from './routes.ts'
import { screens } from './screens.ts'

export default { ...wilt, report: { ...wilt.report, describe, annotate }, commands: judge, routes, screens }
