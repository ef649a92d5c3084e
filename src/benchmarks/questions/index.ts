import { questions } from './benchmark.ts'
import { annotate, describe } from './transcript.ts'
import { routes } from './routes.ts'
import { screens } from './screens.ts'

export default { ...questions, report: { ...questions.report, describe, annotate }, routes, screens }
