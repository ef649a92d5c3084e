import { dirname, resolve } from 'node:path'
import { isMap, isScalar, LineCounter, parseDocument, stringify } from 'yaml'
import { inputError, messageOf, RulelabError } from '../../base/errors.ts'
import { isOption, termsIn } from '../../base/terms.ts'
import { designOf } from '../../figures/design.ts'
import { withAbsolutePaths } from '../../files/options.ts'
import { columnName } from '../../files/table.ts'
import { readText } from '../../files/text-file.ts'
import { benchmarks } from '../contract/registry.ts'

interface StudyFile {
  /** Its fields, named as flags are, with paths taken from the file's folder. */
  spec: Record<string, unknown>
  /** Adds the file's name and line to an input error about one of its fields. */
  locate(error: unknown): unknown
}

export function readStudyFile(path: string, base = dirname(resolve(path))): StudyFile {
  const lineCounter = new LineCounter()
  const document = parseDocument(readText(path).replaceAll('\u00a0', ' '), {
    lineCounter,
    prettyErrors: false,
  })
  const place = (offset: number): string => `${path}, line ${lineCounter.linePos(offset).line}`
  const [fault] = document.errors
  if (fault)
    throw inputError(`${place(fault.pos[0])}: this is not valid YAML: ${fault.message}. Mend that line.`)
  if (!isMap(document.contents))
    throw inputError(`${path}: a study file holds fields, such as "model: baseline", one on each line.`)

  const places = new Map<string, string>()
  for (const { key } of document.contents.items) {
    if (!isScalar(key)) continue
    const name = columnName(key.value)
    if (places.has(name)) throw inputError(`${place(key.range[0])}: ${name} is given twice. Remove one.`)
    places.set(name, place(key.range[0]))
  }
  let fields: Record<string, unknown>
  try {
    fields = document.toJS()
  } catch (error) {
    throw inputError(`${path}: ${messageOf(error)}. Write the values out in full.`, error)
  }
  const given = Object.entries(fields).flatMap(([name, value]) =>
    value === null ? [] : [[columnName(name), columnName(name) === 'benchmark' ? columnName(value) : value]],
  )
  const spec = { benchmark: benchmarks()[0]!.name, ...Object.fromEntries(given) }

  return {
    spec: withAbsolutePaths(spec, base, designOf(spec.benchmark).method),
    locate(error) {
      if (!(error instanceof RulelabError) || error.code !== 'input') return error
      const [field = ''] = termsIn(messageOf(error)).find(isOption)?.values ?? []
      return inputError(`${places.get(field) ?? path}: ${messageOf(error)}`, error)
    },
  }
}

export function studyFileText(spec: Record<string, unknown>): string {
  return `# Run this study with: rulelab run FILE\n${stringify(spec, { collectionStyle: 'any', lineWidth: 0 })}`
}
