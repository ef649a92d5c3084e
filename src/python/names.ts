import type { SyntaxNode } from '@lezer/common'

/** What a top-level statement does with the module's names. */
export interface Names {
  /** The functions that it defines at any depth, with `def` or by naming a lambda. */
  functions: Signature[]
  binds: Set<string>
  /** Whose objects it changes, as in `table[k] = v` or `table.append(v)`. A function does so when called. */
  changes: Set<string>
  /** What it reads, in the order of the text. */
  uses: Set<string>
  /** The part of `uses` that it reads at once, outside any function. */
  runs: Set<string>
}

interface Signature {
  name: string
  /** Whether it takes one input, which it does not call, and returns a value. */
  mapsInput: boolean
}

const SCOPE = /^(?:FunctionDefinition|ClassDefinition|LambdaExpression)$|Comprehension/
const GROUP = /^(?:Tuple|Array|Parenthesized)Expression$/

function childrenOf(node: SyntaxNode | null): SyntaxNode[] {
  const children: SyntaxNode[] = []
  for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child)
  return children
}

const parametersIn = (list: SyntaxNode | null): SyntaxNode[] =>
  childrenOf(list).filter(
    ({ name, prevSibling }) => name === 'VariableName' && prevSibling?.name !== 'AssignOp',
  )

export function targetsOf(assignment: SyntaxNode): SyntaxNode[] {
  const end = assignment.getChildren('AssignOp').at(-1)?.from ?? 0
  return assignment.getChildren('Expression').filter(({ to }) => to <= end)
}

export function namesIn(statement: SyntaxNode, text: string, isRefused: boolean): Names {
  const names: Names = {
    functions: [],
    binds: new Set(),
    changes: new Set(),
    uses: new Set(),
    runs: new Set(),
  }
  const textOf = ({ from, to }: SyntaxNode): string => text.slice(from - statement.from, to - statement.from)
  const [locals, globals, notRead] = [new Set<string>(), new Set<string>(), new Set<number>()]
  let scopeEnd = 0

  const change = (node: SyntaxNode | null): void => {
    while (node?.name === 'MemberExpression' || node?.name === 'CallExpression') node = node.firstChild
    if (node?.name === 'VariableName') names.changes.add(textOf(node))
  }
  const bind = (node: SyntaxNode | null): void => {
    if (node && GROUP.test(node.name)) return childrenOf(node).forEach(bind)
    if (node?.name !== 'VariableName') return change(node)
    notRead.add(node.from)
    if (globals.has(textOf(node))) return change(node)
    if (node.from >= scopeEnd) names.binds.add(textOf(node))
    // `n = n + 1` at the top reads the module's `n`.
    if (node.from < scopeEnd || statement.name !== 'AssignStatement') locals.add(textOf(node))
  }
  const define = (name: SyntaxNode | null, definition: SyntaxNode): void => {
    const parameters = parametersIn(definition.getChild('ParamList'))
    const required = parameters.filter(isRequired)
    const body = textOf(definition)
    const returns = definition.name === 'LambdaExpression' || /\b(?:return|yield)\b *[^\s#]/.test(body)
    const callsInput = (input: SyntaxNode): boolean =>
      body.split(/[^\w.(]/).some((word) => word.startsWith(`${textOf(input)}(`))
    const mapsInput = parameters.length > 0 && required.length < 2 && returns && !callsInput(parameters[0]!)
    if (name) names.functions.push({ name: textOf(name), mapsInput })
  }

  statement.cursor().iterate(({ name, node }) => {
    if (name === 'FunctionDefinition' || name === 'ClassDefinition') bind(node.getChild('VariableName'))
    if (SCOPE.test(name)) scopeEnd = Math.max(scopeEnd, node.to)
    switch (name) {
      case 'FunctionDefinition':
        return define(node.getChild('VariableName'), node)
      case 'ParamList':
        return parametersIn(node).forEach(bind)
      case 'AssignStatement': {
        const targets = targetsOf(node)
        const value = node.lastChild?.name === 'ParenthesizedExpression' ? node.lastChild : node
        const lambda = value.getChild('LambdaExpression')
        if (lambda && targets[0]?.name === 'VariableName') define(targets[0], lambda)
        return targets.forEach(bind)
      }
      case 'for':
        for (let next = node.nextSibling; next && next.name !== 'in'; next = next.nextSibling) bind(next)
        return
      case 'as':
        return bind(node.nextSibling)
      case 'NamedExpression':
      case 'CapturePattern':
        return bind(node.firstChild)
      case 'ImportStatement':
        for (let next = node.getChild('import')?.nextSibling; next; next = next.nextSibling)
          if (next.prevSibling!.name !== '.' && next.nextSibling?.name !== 'as') bind(next)
        return false
      case 'global':
        return node.parent!.getChildren('VariableName').forEach((each) => globals.add(textOf(each)))
      case 'UpdateStatement':
      case 'DeleteStatement':
        return change(node.getChild('Expression'))
      case 'ExpressionStatement': {
        const call = node.getChild('CallExpression')
        if (call?.firstChild!.name === 'MemberExpression') return change(call)
        // As in `fill(table)`
        if (call && textOf(call.firstChild!) !== 'print')
          call.lastChild!.getChildren('VariableName').forEach(change)
        return
      }
      case 'VariableName':
        if (notRead.has(node.from) || node.nextSibling?.name === 'AssignOp') return
        names.uses.add(textOf(node))
        if (node.from >= scopeEnd) names.runs.add(textOf(node))
    }
  })

  if (isRefused) {
    // The tree ends at the error, so the words of the text must do.
    for (const word of text.match(/(?<![\w.])[a-z_]\w*/gi) ?? []) names.uses.add(word)
    const defined = [...text.matchAll(/^[ \t]*(?:def +(\w+) *[([]|(\w+) *= *lambda\b)/gm)]
    names.functions = defined.map(([, name, lambda]) => ({ name: name ?? lambda!, mapsInput: true }))
  }
  return { ...names, uses: names.uses.difference(locals), changes: names.changes.difference(locals) }
}

function isRequired({ prevSibling, nextSibling }: SyntaxNode): boolean {
  const next = nextSibling?.name === 'TypeDef' ? nextSibling.nextSibling : nextSibling
  return next?.name !== 'AssignOp' && !prevSibling?.name.startsWith('*')
}
