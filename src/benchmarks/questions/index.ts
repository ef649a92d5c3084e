import { questions } from './benchmark.ts'
import { routes } from './routes.ts'
import { screens } from './screens.ts'

export default { ...questions, routes, screens }
